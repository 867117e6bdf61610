{{- /* Takes the verbs for the workload kinds. */}}
{{- define "merapi.tenantRules" -}}
- {apiGroups: [batch.volcano.sh], resources: [jobs, cronjobs], verbs: {{ toJson . }}}
- {apiGroups: [flow.volcano.sh], resources: [jobflows, jobtemplates], verbs: {{ toJson . }}}
- {apiGroups: [scheduling.volcano.sh], resources: [podgroups], verbs: {{ toJson . }}}
- {apiGroups: [bus.volcano.sh], resources: [commands], verbs: {{ toJson . }}}
# At a hub.
- {apiGroups: [training.volcano.sh], resources: [hyperjobs], verbs: {{ toJson . }}}
- {apiGroups: [datadependency.volcano.sh], resources: [datasourceclaims], verbs: {{ toJson . }}}
- {apiGroups: [merapi.io], resources: [dispatches], verbs: [get, list, watch]}
# What vcctl shows of a job.
- {apiGroups: [""], resources: [pods, events], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [pods/log], verbs: [get]}
{{- end }}

{{- /* A RoleBinding cannot give these, so they have a role of their own. */}}
{{- define "merapi.queueViewerRules" -}}
- {apiGroups: [scheduling.volcano.sh], resources: [queues], verbs: {{ toJson . }}}
- {apiGroups: [topology.volcano.sh], resources: [hypernodes], verbs: {{ toJson . }}}
- {apiGroups: [datadependency.volcano.sh], resources: [datasources], verbs: {{ toJson . }}}
{{- end }}

{{- $read := list "get" "list" "watch" }}
{{- $write := concat $read (list "create" "update" "patch" "delete" "deletecollection") }}
{{- /* Kubernetes itself adds view to edit, and edit to admin. */}}
{{- range list
  (dict "name" "viewer" "joins" "view" "rules" (include "merapi.tenantRules" $read))
  (dict "name" "editor" "joins" "edit" "rules" (include "merapi.tenantRules" $write))
  (dict "name" "queue-viewer" "joins" "view" "rules" (include "merapi.queueViewerRules" $read)) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $.Release.Name }}-{{ .name }}
  labels:
    {{- include "merapi.labels" $ | nindent 4 }}
    {{- if ($.Values.tenants).aggregateRoles }}
    rbac.authorization.k8s.io/aggregate-to-{{ .joins }}: "true"
    {{- end }}
rules: {{- .rules | nindent 2 }}
{{- end }}
