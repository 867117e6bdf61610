apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-scheduler-configmap
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
data:
  volcano-scheduler.conf: |
    {{- .Values.schedulerConf | trimSuffix "\n" | nindent 4 }}
