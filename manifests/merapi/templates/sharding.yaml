{{- $sharding := default dict .Values.sharding -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-sharding-configmap
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
data:
  sharding.yaml: {{ dig "conf" "" $sharding | toJson }}
  scheduler-sharding-mode: {{ dig "batch" "mode" "none" $sharding | quote }}
  scheduler-sharding-name: {{ dig "batch" "name" "" $sharding | quote }}
  agent-scheduler-sharding-mode: {{ dig "agent" "mode" "none" $sharding | quote }}
  agent-scheduler-sharding-name: {{ dig "agent" "name" "" $sharding | quote }}
  agent-scheduler.conf: {{ dig "agent" "schedulerConf" "" $sharding | toJson }}
