{{- /* The extender serves a Command with its own rights, so the author's are checked here. */}}
{{- $metadata := dict "name" (print .Release.Name "-commands") "labels" (include "merapi.labels" . | fromYaml) -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{ toJson $metadata }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [bus.volcano.sh], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [commands]}
  matchConditions:
    # Anyone may remove a finalizer, say, as the garbage collector does.
    - name: gives-an-order
      expression: >-
        oldObject == null || object.?action != oldObject.?action || object.?target != oldObject.?target
        || object.?reason != oldObject.?reason || object.?message != oldObject.?message
  variables:
    - name: kind
      expression: object.?target.?kind.orValue('')
    - name: name
      expression: object.?target.?name.orValue('')
    - name: queue
      expression: authorizer.group('scheduling.volcano.sh').resource('queues').name(variables.name)
    - name: job
      expression: authorizer.group('batch.volcano.sh').resource('jobs').namespace(request.namespace).name(variables.name)
  validations:
    {{- range $kind := list "Queue" "Job" }}
    - expression: >-
        variables.kind != '{{ $kind }}'
        || variables.{{ lower $kind }}.check('patch').allowed() || variables.{{ lower $kind }}.check('update').allowed()
      reason: Forbidden
      messageExpression: >-
        request.userInfo.username + ' may not patch or update {{ lower $kind }} ' + variables.name + ', and so may give it no Command'
    {{- end }}
---
{{ include "merapi.policyBinding" $metadata }}
