{{- define "merapi.flowRules" -}}
# What stands in the way of a CronJob or a flow is an annotation, so it is patched on the object itself.
- apiGroups: [batch.volcano.sh]
  resources: [cronjobs]
  verbs: [get, list, watch, patch]
- apiGroups: [flow.volcano.sh]
  resources: [jobflows]
  verbs: [get, list, watch, patch]
- apiGroups: [flow.volcano.sh]
  resources: [jobtemplates]
  verbs: [list, watch]
- apiGroups: [batch.volcano.sh]
  resources: [cronjobs/status]
  verbs: [patch]
- apiGroups: [flow.volcano.sh]
  resources: [jobflows/status, jobtemplates/status]
  verbs: [patch]
# Some clusters ask for this of whoever makes one of them the owner of a job.
- apiGroups: [batch.volcano.sh]
  resources: [cronjobs/finalizers]
  verbs: [update]
- apiGroups: [flow.volcano.sh]
  resources: [jobflows/finalizers]
  verbs: [update]
- apiGroups: [batch.volcano.sh]
  resources: [jobs]
  verbs: [get, list, watch, create, patch, delete]
{{- end }}
{{- define "merapi.leftoverRules" -}}
# To take our finalizers from the jobs that were made while workloads were enabled.
- apiGroups: [batch.volcano.sh]
  resources: [jobs]
  verbs: [list, watch, patch]
{{- end }}
{{- $rules := ternary "merapi.flowRules" "merapi.leftoverRules" (eq (include "merapi.workloads" .) "true") }}
{{ include "merapi.extenderRole" (list . "flows" (include $rules .)) }}
