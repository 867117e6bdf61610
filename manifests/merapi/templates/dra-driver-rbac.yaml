{{- define "merapi.draDriverRules" -}}
- {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [get]}
# The last policy narrows this.
- {apiGroups: [resource.k8s.io], resources: [resourceslices], verbs: [create, update, delete]}
{{- end }}

{{- if (.Values.dra).enabled }}
{{- $account := print .Release.Name "-dra-driver" }}
{{- $metadata := dict "name" (print $account "-slices") "labels" (include "merapi.labels" . | fromYaml) }}
{{ include "merapi.gpuDaemonAccount" (dict "chart" . "program" "dra-driver" "daemon" "the DRA driver"
  "rules" (include "merapi.draDriverRules" .)
  "allowed" (dict "annotations" "key.startsWith('merapi.io/gpu-')" "status" "false")) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{ toJson $metadata }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [resource.k8s.io], apiVersions: [v1], operations: [CREATE, UPDATE, DELETE], resources: [resourceslices]}
  matchConditions:
    - name: from-the-driver
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ $account }}'
  variables:
    # A slice's driver and node cannot change, so one side of an update tells all.
    - name: spec
      expression: "oldObject == null ? object.spec : oldObject.spec"
  validations:
    - expression: variables.spec.driver == 'gpu.merapi.io'
      message: the DRA driver may write only ResourceSlices of gpu.merapi.io
    - expression: >-
        request.userInfo.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [variables.spec.?nodeName.orValue('')]
        && variables.spec.pool.name == variables.spec.nodeName
      message: the DRA driver may write only the ResourceSlices of the node that its pod runs on
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{ toJson $metadata }}
spec:
  policyName: {{ $metadata.name }}
  validationActions: [Deny]
{{- end }}
