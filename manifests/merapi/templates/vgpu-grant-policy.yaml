{{- /* The DRA driver takes no grant, but keeps out the cards that one names. */}}
{{- if or (include "merapi.grantsCards" .) (.Values.dra).enabled }}
{{- $name := printf "%s-vgpu-grants" .Release.Name }}
{{- $extender := printf "system:serviceaccount:%s:%s-extender" .Release.Namespace .Release.Name }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      # A Binding's annotations are copied to its pod, and a write to the status can change them too.
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, pods/status, pods/binding, bindings]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: untrusted
      expression: {{ printf "!(request.userInfo.username in %s)" (toJson (default list .Values.vgpu.grantWriters)) | quote }}
    # The extender also makes pods from tenants' templates.
    - name: not-our-grant
      expression: >-
        request.userInfo.username != '{{ $extender }}' || (request.operation == 'CREATE' && request.kind.kind == 'Pod')
  variables:
    - name: changed
      expression: >-
        ['volcano.sh/vgpu-ids-new', 'volcano.sh/vgpu-node'].filter(key,
        object.metadata.?annotations[?key].orValue('') !=
        (oldObject == null ? '' : oldObject.metadata.?annotations[?key].orValue('')))
  validations:
    - expression: size(variables.changed) == 0
      reason: Forbidden
      messageExpression: >-
        'only the scheduler may add, change or remove ' + variables.changed[0] +
        ', which records the cards that it granted'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
