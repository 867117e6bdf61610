{{- define "merapi.dashboardRoles" -}}
reviews:
  rules:
    - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
    - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
viewer:
  rules:
    - {apiGroups: [""], resources: [nodes], verbs: [list]}
    - {apiGroups: [""], resources: [pods], verbs: [get, list]}
    - {apiGroups: [batch.volcano.sh], resources: [jobs], verbs: [get]}
    - {apiGroups: [training.volcano.sh], resources: [hyperjobs], verbs: [get]}
    - {apiGroups: [scheduling.volcano.sh], resources: [queues, podgroups], verbs: [get, list]}
    - {apiGroups: [topology.volcano.sh], resources: [hypernodes], verbs: [list]}
announcement:
  namespace: kube-public
  rules:
    - {apiGroups: [""], resources: [configmaps], resourceNames: [merapi-{{ first .Values.schedulerNames }}], verbs: [get]}
{{- /* The extender checks each caller itself. */}}
proxy:
  namespace: {{ quote .Release.Namespace }}
  rules:
    - {apiGroups: [""], resources: [services/proxy], resourceNames: ["https:{{ .Release.Name }}-dashboard:dashboard"], verbs: [get, create]}
{{- end }}

{{- if include "merapi.hasDashboard" . -}}
{{- $name := printf "%s-dashboard" .Release.Name }}
{{- $announcement := printf "merapi-%s" (first .Values.schedulerNames) }}
{{- $everyone := list (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "Group" "name" "system:authenticated") }}
{{- $account := dict "kind" "ServiceAccount" "namespace" .Release.Namespace -}}
# Either replica will do, as a standby passes queries on.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  selector: {{- include "merapi.selector" . | nindent 4 }}
  ports:
    - {name: dashboard, port: 443, targetPort: dashboard, appProtocol: https}
---
# Tells vcctl where to ask. Tenants cannot search the cluster for it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $announcement }}
  namespace: kube-public
  labels: {{- include "merapi.labels" . | nindent 4 }}
data:
  namespace: {{ quote .Release.Namespace }}
  service: {{ $name }}
  viewer: {{ $name }}-viewer
  schedulerNames: {{ append .Values.schedulerNames (include "merapi.directName" .) | compact | join "," | quote }}
  url: {{ (.Values.dashboard).url | default "" | quote }}
---
# Sees all of the dashboard, for administrators who have a certificate and no token.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}-viewer
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
automountServiceAccountToken: false

{{- $subjects := dict
  "reviews" (list (merge (dict "name" (printf "%s-extender" .Release.Name)) $account))
  "viewer" (list (merge (dict "name" (printf "%s-viewer" $name)) $account))
  "announcement" $everyone
  "proxy" $everyone }}
{{- range $purpose, $role := include "merapi.dashboardRoles" . | fromYaml }}
{{- $kind := ternary "Role" "ClusterRole" (hasKey $role "namespace") }}
{{- range list $kind (printf "%sBinding" $kind) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ . }}
metadata:
  name: {{ $name }}-{{ $purpose }}
  {{- with $role.namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "merapi.labels" $ | nindent 4 }}
{{- if eq . $kind }}
rules: {{ toJson $role.rules }}
{{- else }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: "{{ $name }}-{{ $purpose }}"}
subjects: {{ get $subjects $purpose | toJson }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
