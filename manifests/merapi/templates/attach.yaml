{{- if (.Values.attach).enabled -}}
# Either replica will do, as a standby passes calls on.
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-extender
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
{{- $port := dict "name" "attach" "port" 443 "targetPort" "attach" }}
{{- $spec := dict "selector" (include "merapi.selector" . | fromYaml) "ports" (list $port) }}
spec: {{- mergeOverwrite $spec (default dict .Values.attach.service) | toYaml | nindent 2 }}
{{- end }}
