{{- /*
Narrows the right of the service account "name" to patch nodes/status: only on its pod's own node, and
only the keys that "allowed" gives, as CEL, for each of the parts that "variables" lists.
*/}}
{{- define "merapi.ownNodePolicy" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ .name }}
  labels: {{- include "merapi.labels" .chart | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes/status]}
  matchConditions:
    - name: from-the-daemon
      expression: request.userInfo.username == 'system:serviceaccount:{{ .chart.Release.Namespace }}:{{ .name }}'
  variables:
    # Each part of the node as a pair of maps, before and after.
    - name: metadata
      expression: "[dyn(oldObject.metadata), dyn(object.metadata)]"
    - name: status
      expression: "[dyn(oldObject.status), dyn(object.status)]"
    - name: annotations
      expression: variables.metadata.map(side, side.?annotations.orValue({}))
    - name: capacity
      expression: variables.status.map(side, side.?capacity.orValue({}))
    - name: allocatable
      expression: variables.status.map(side, side.?allocatable.orValue({}))
  validations:
    - expression: >-
        request.userInfo.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [object.metadata.name]
      message: {{ $.daemon }} may change only the node that its pod runs on
    {{- range $part, $allowed := merge (dict "metadata" "key in ['annotations', 'managedFields', 'resourceVersion']") .allowed }}
    - expression: >-
        variables.{{ $part }}.all(side, side.all(key, {{ $allowed }} ||
        variables.{{ $part }}.all(other, key in other && other[key] == side[key])))
      message: {{ $.daemon }} may not make this change to the node's {{ $part }}
    {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ .name }}
  labels: {{- include "merapi.labels" .chart | nindent 4 }}
spec:
  policyName: {{ .name }}
  validationActions: [Deny]
{{- end }}
