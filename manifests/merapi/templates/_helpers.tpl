{{- define "merapi.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "merapi.labels" -}}
{{ include "merapi.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "merapi.podSecurity" -}}
runAsNonRoot: true
runAsUser: 65532
runAsGroup: 65532
seccompProfile:
  type: RuntimeDefault
{{- with .Values.seLinuxOptions }}
seLinuxOptions: {{ toJson . }}
{{- end }}
{{- end }}

{{- define "merapi.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities:
  drop: [ALL]
{{- end }}

{{/* "true" or "false". An upgrade with --reuse-values may lack the value. */}}
{{- define "merapi.workloads" -}}
{{ dig "enabled" true (default dict .Values.workloads) }}
{{- end }}

{{/* Empty unless the pods have a kube-scheduler of their own. */}}
{{- define "merapi.hasKubeScheduler" -}}
{{ if and (dig "enabled" true .Values.kubeScheduler) (not (include "merapi.isHub" .)) }}true{{ end }}
{{- end }}

{{/* Empty unless the release is a hub. */}}
{{- define "merapi.isHub" -}}
{{ if (.Values.hub).enabled }}true{{ end }}
{{- end }}

{{- define "merapi.membersNamespace" -}}
{{ .Values.hub.membersNamespace | default .Release.Namespace }}
{{- end }}

{{/* Empty but on GKE, where only a ResourceQuota lets the system's priority classes out of kube-system. */}}
{{- define "merapi.needsCriticalQuota" -}}
{{ if contains "-gke" .Capabilities.KubeVersion.Version }}true{{ end }}
{{- end }}

{{/* The direct lane's scheduler name, or nothing. Only a release in Volcano's place takes its second name too. */}}
{{- define "merapi.directName" -}}
{{- $lane := default dict .Values.directLane }}
{{- $usual := ternary "agent-scheduler" (print (first .Values.schedulerNames) "-direct") (has "volcano" .Values.schedulerNames) }}
{{- if has $lane.schedulerName .Values.schedulerNames }}
  {{- fail "directLane.schedulerName must not be among schedulerNames" }}
{{- else if dig "enabled" true $lane }}
  {{- $lane.schedulerName | default (ternary "" $usual (has $usual .Values.schedulerNames)) }}
{{- end }}
{{- end }}

{{/* A ClusterRole for the extender. Takes the chart's context, a suffix for the name, and the rules as YAML. */}}
{{- define "merapi.extenderRole" -}}
{{- $chart := index . 0 }}
{{- $name := printf "%s-extender-%s" $chart.Release.Name (index . 1) -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" $chart | nindent 4 }}
rules: {{- index . 2 | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" $chart | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ $chart.Release.Name }}-extender
    namespace: {{ $chart.Release.Namespace }}
{{- end }}

{{/* Empty if it is off. Values that were kept from an older release lack the key. */}}
{{- define "merapi.hasDashboard" -}}
{{ if dig "dashboard" "enabled" true .Values.AsMap }}true{{ end }}
{{- end }}
