{{- define "merapi.hubRules" -}}
- {apiGroups: [merapi.io], resources: [dispatches], verbs: [get, list, watch, create, patch, delete]}
- {apiGroups: [training.volcano.sh], resources: [hyperjobs], verbs: [list, watch]}
- {apiGroups: [training.volcano.sh], resources: [hyperjobs/status], verbs: [patch]}
# Some clusters ask for this of whoever makes a HyperJob the owner of an object.
- {apiGroups: [training.volcano.sh], resources: [hyperjobs/finalizers], verbs: [update]}
- {apiGroups: [datadependency.volcano.sh], resources: [datasources], verbs: [list, watch, delete]}
- {apiGroups: [datadependency.volcano.sh], resources: [datasourceclaims], verbs: [list, watch]}
- {apiGroups: [datadependency.volcano.sh], resources: [datasources/status, datasourceclaims/status], verbs: [patch]}
{{- if .Values.hub.karmada }}
- {apiGroups: [work.karmada.io], resources: [resourcebindings], verbs: [list, watch, patch]}
- {apiGroups: [cluster.karmada.io], resources: [clusters], verbs: [list, watch]}
- {apiGroups: [policy.karmada.io], resources: [propagationpolicies], verbs: [create]}
{{- end }}
{{- end }}

{{- if include "merapi.isHub" . }}
{{ include "merapi.extenderRole" (list . "hub" (include "merapi.hubRules" .)) }}
{{- if not .Values.hub.karmada }}
{{- $metadata := dict
  "name" (print .Release.Name "-extender-members")
  "namespace" (include "merapi.membersNamespace" .)
  "labels" (include "merapi.labels" . | fromYaml) }}
---
# It patches them only to mark each member's state.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ toJson $metadata }}
rules:
  - {apiGroups: [""], resources: [secrets], verbs: [list, watch, patch]}
  - {apiGroups: [multicluster.x-k8s.io], resources: [clusterprofiles], verbs: [list, watch, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{ toJson $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ quote $metadata.name }}}
subjects:
  - {kind: ServiceAccount, name: "{{ .Release.Name }}-extender", namespace: {{ quote .Release.Namespace }}}
{{- end }}
{{- end }}
