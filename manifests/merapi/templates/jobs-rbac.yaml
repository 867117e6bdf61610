{{- define "merapi.jobRules" -}}
- apiGroups: [batch.volcano.sh]
  resources: [jobs]
  verbs: [get, list, watch, patch, delete]
- apiGroups: [batch.volcano.sh]
  resources: [jobs/status]
  verbs: [patch]
# Some clusters ask for this of whoever makes a job the owner of an object.
- apiGroups: [batch.volcano.sh]
  resources: [jobs/finalizers]
  verbs: [update]
- apiGroups: [""]
  resources: [pods]
  verbs: [create, delete]
- apiGroups: [""]
  resources: [persistentvolumeclaims]
  verbs: [get, create]
- apiGroups: [scheduling.volcano.sh]
  resources: [podgroups]
  verbs: [get]
{{- end }}
{{- if eq (include "merapi.workloads" .) "true" }}
{{ include "merapi.extenderRole" (list . "jobs" (include "merapi.jobRules" .)) }}
{{- end }}
