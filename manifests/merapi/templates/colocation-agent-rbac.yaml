{{- if (.Values.colocation).enabled }}
{{- $name := printf "%s-colocation-agent" .Release.Name }}
{{- $metadata := dict "name" $name "labels" (include "merapi.labels" . | fromYaml) }}
{{- $local := merge (dict "namespace" .Release.Namespace) $metadata }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace) }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ toJson $local }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ toJson $metadata }}
rules:
  - {apiGroups: [""], resources: [nodes, pods], verbs: [list, watch]}
  - {apiGroups: [config.volcano.sh], resources: [colocationconfigurations], verbs: [list, watch]}
  - {apiGroups: [""], resources: [events, pods/eviction], verbs: [create]}
  # The policy below narrows this.
  - {apiGroups: [""], resources: [nodes/status], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{ toJson $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects: {{ toJson $subjects }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ toJson $local }}
rules:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [volcano-agent-configuration], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{ toJson $local }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects: {{ toJson $subjects }}
---
{{- $lent := "key in ['kubernetes.io/batch-cpu', 'kubernetes.io/batch-memory']" }}
{{ include "merapi.ownNodePolicy" (dict "chart" . "name" $name "daemon" "the colocation agent" "allowed" (dict
  "annotations" "key in ['volcano.sh/offline-job-evicting', 'merapi.io/colocation-status', 'merapi.io/colocation-settings']"
  "status" "key in ['capacity', 'allocatable']"
  "capacity" $lent
  "allocatable" $lent)) }}
{{- end }}
