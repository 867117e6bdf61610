{{- if (.Values.member).enabled }}
{{- if not (and (include "merapi.hasDashboard" .) (eq (include "merapi.workloads" .) "true")) }}
  {{- fail "member.enabled needs dashboard.enabled, whose read API the hub asks, and workloads.enabled" }}
{{- end }}
{{- $name := print .Release.Name "-hub" }}
{{- $labels := include "merapi.labels" . | fromYaml -}}
# The account under which a hub works in this cluster.
apiVersion: v1
kind: ServiceAccount
metadata: {{ dict "name" $name "namespace" .Release.Namespace "labels" $labels | toJson }}
automountServiceAccountToken: false
---
# Its token, which lasts until this Secret is deleted.
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata: {{ dict "name" $name "namespace" .Release.Namespace "labels" $labels "annotations" (dict "kubernetes.io/service-account.name" $name) | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ dict "name" $name "labels" $labels | toJson }}
rules:
  - {apiGroups: [batch.volcano.sh], resources: [jobs], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [bus.volcano.sh], resources: [commands], verbs: [create]}
  - {apiGroups: [scheduling.volcano.sh], resources: [podgroups], verbs: [get, list, watch]}
  - {apiGroups: [scheduling.volcano.sh], resources: [queues], verbs: [list, watch, create, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{ dict "name" $name "labels" $labels | toJson }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ quote $name }}, namespace: {{ quote .Release.Namespace }}}
{{- end }}
