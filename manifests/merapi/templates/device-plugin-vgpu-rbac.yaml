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
{{- $extended := "key.contains('/') && !key.contains('kubernetes.io/')" }}
{{ include "merapi.ownNodePolicy" (dict "chart" . "name" $name "daemon" "the vGPU daemon" "allowed" (dict
  "annotations" "key == 'volcano.sh/node-vgpu-register' || key.startsWith('merapi.io/gpu-')"
  "status" "key in ['capacity', 'allocatable']"
  "capacity" $extended
  "allocatable" $extended)) }}
{{- end }}
