{{- if ((.Values.monitoring).dashboards).enabled }}
{{- /* An upgrade with --reuse-values may lack the labels, without which the sidecar finds nothing. */}}
{{- $labels := dig "labels" (dict "grafana_dashboard" "1") .Values.monitoring.dashboards }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-dashboards
  namespace: {{ .Release.Namespace }}
  labels: {{ include "merapi.labelsWith" (list . $labels) }}
data: {{- (.Files.Glob "dashboards/*.json").AsConfig | nindent 2 }}
{{- end }}
