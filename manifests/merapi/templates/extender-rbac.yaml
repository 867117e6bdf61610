{{- $name := printf "%s-extender" .Release.Name -}}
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
  # What decides whether a gang fits.
  - apiGroups: [""]
    resources: [nodes, namespaces, persistentvolumeclaims, persistentvolumes]
    verbs: [list, watch]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses, resourceslices, resourceclaims, resourceclaimtemplates]
    verbs: [list, watch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [list, watch]
  # The templates by which a Job is admitted, whoever runs its controller.
  - apiGroups: [batch.volcano.sh]
    resources: [jobs]
    verbs: [list, watch]
  # What limits admission and eviction.
  - apiGroups: [""]
    resources: [resourcequotas]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  # Owners, whose annotations shape automatic PodGroups.
  - apiGroups: [apps]
    resources: [replicasets, deployments, statefulsets, daemonsets]
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list, watch]
  # Gates, nominations, reasons and binds.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, patch]
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods/binding, events]
    verbs: [create]
  # What kube-scheduler has allocated to a gang that falls through is given back.
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims]
    verbs: [get, patch]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims/status]
    verbs: [patch]
  # Pods are evicted, never deleted, so that budgets and webhooks have their say.
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  # The nodes' load, for the plugins usage and rescheduling.
  - apiGroups: [metrics.k8s.io]
    resources: [nodes]
    verbs: [list]
  - apiGroups: [custom.metrics.k8s.io]
    resources: [nodes/node_cpu_usage_avg, nodes/node_memory_usage_avg]
    verbs: [get]
  # Asking an autoscaler for nodes.
  - apiGroups: [autoscaling.x-k8s.io]
    resources: [provisioningrequests]
    verbs: [list, create, delete]
  - apiGroups: [""]
    resources: [podtemplates]
    verbs: [list, create, delete]
  # A PodGroup has no status subresource, so its status is patched on the object.
  - apiGroups: [scheduling.volcano.sh]
    resources: [podgroups]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [bus.volcano.sh]
    resources: [commands]
    verbs: [list, watch, delete]
  # Faults and closed-by-parent are annotations, so they are patched on the queue itself.
  - apiGroups: [scheduling.volcano.sh]
    resources: [queues]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [scheduling.volcano.sh]
    resources: [queues/status]
    verbs: [patch]
  - apiGroups: [topology.volcano.sh]
    resources: [hypernodes]
    verbs: [list, watch]
  - apiGroups: [topology.volcano.sh]
    resources: [hypernodes/status]
    verbs: [patch]
  - apiGroups: [shard.volcano.sh]
    resources: [nodeshards]
    verbs: [list, watch, create, patch, delete]
  - apiGroups: [shard.volcano.sh]
    resources: [nodeshards/status]
    verbs: [patch]
  - apiGroups: [nodeinfo.volcano.sh]
    resources: [numatopologies]
    verbs: [list, watch]
  {{- if include "merapi.grantsCards" . }}
  # Not a Role, whose namespace would have to exist.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ base .Values.vgpu.deviceConfigMap | quote }}]
    verbs: [get]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ .Release.Name }}-scheduler-configmap, {{ .Release.Name }}-sharding-configmap]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ .Release.Name }}-scheduler-usage, {{ .Release.Name }}-gpu-hours]
    verbs: [get, create, patch]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ .Release.Name }}-certificate]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ .Release.Namespace }}
