{{- /*
The account of the GPU daemon "program", which refusals call "daemon". "rules" are those that it alone
needs, and "allowed" is what it may change on its node.
*/}}
{{- define "merapi.gpuDaemonAccount" -}}
{{- $chart := .chart }}
{{- $name := print $chart.Release.Name "-" .program -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ $chart.Release.Namespace }}
  labels: {{- include "merapi.labels" $chart | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" $chart | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
  # The policy below narrows this.
  - {apiGroups: [""], resources: [nodes/status], verbs: [patch]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  # To see whether another DRA driver offers the node's cards.
  - {apiGroups: [resource.k8s.io], resources: [resourceslices], verbs: [list, watch]}
  {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" $chart | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $chart.Release.Namespace }}}
---
{{ include "merapi.ownNodePolicy" (dict "chart" $chart "name" $name "daemon" .daemon "allowed" .allowed) }}
{{- end }}

{{- /* The account of a device plugin. Each may write what the other does, so as to withdraw its offer. */}}
{{- define "merapi.devicePluginAccount" -}}
{{- $extended := "key.contains('/') && !key.contains('kubernetes.io/')" -}}
{{ include "merapi.gpuDaemonAccount" (merge (dict "rules" (include "merapi.devicePluginRules" .chart) "allowed" (dict
  "annotations" "key in ['volcano.sh/node-vgpu-register', 'merapi.io/mig-layouts', 'merapi.io/mig-failures'] || key.startsWith('merapi.io/gpu-')"
  "status" "key in ['capacity', 'allocatable']"
  "capacity" $extended
  "allocatable" $extended)) .) }}
{{- end }}

{{- define "merapi.devicePluginRules" -}}
# Not a Role, whose namespace would have to exist.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: {{ list (base .Values.vgpu.deviceConfigMap) (base .Values.vgpu.nodeConfigMap) | toJson }}
  verbs: [list, watch]
{{- end }}
