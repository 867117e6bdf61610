{{- if .Values.vgpu.enabled }}
{{- $name := printf "%s-device-plugin-vgpu" .Release.Name }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  # The policy below narrows this.
  - apiGroups: [""]
    resources: [nodes/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  # Not a Role, whose namespace would have to exist.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: {{ list (base .Values.vgpu.deviceConfigMap) (base .Values.vgpu.nodeConfigMap) | toJson }}
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace }}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes/status]}
  matchConditions:
    - name: from-the-daemon
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ $name }}'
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
      message: the vGPU daemon may change only the node that its pod runs on
    {{- $extended := "key.contains('/') && !key.contains('kubernetes.io/')" }}
    {{- range $part, $allowed := dict
      "metadata" "key in ['annotations', 'managedFields', 'resourceVersion']"
      "annotations" "key == 'volcano.sh/node-vgpu-register' || key.startsWith('merapi.io/gpu-')"
      "status" "key in ['capacity', 'allocatable']"
      "capacity" $extended
      "allocatable" $extended }}
    - expression: >-
        variables.{{ $part }}.all(side, side.all(key, {{ $allowed }} ||
        variables.{{ $part }}.all(other, key in other && other[key] == side[key])))
      message: the vGPU daemon may not make this change to the node's {{ $part }}
    {{- end }}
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
