{{- if ((.Values.monitoring).alerts).enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ .Release.Name }}-alerts
  namespace: {{ .Release.Namespace }}
  labels: {{ include "merapi.labelsWith" (list . .Values.monitoring.alerts.labels) }}
spec: {{- .Files.Get "alerts/rules.yaml" | trim | nindent 2 }}
{{- end }}
