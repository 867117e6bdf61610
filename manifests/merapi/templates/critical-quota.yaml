{{- if include "merapi.needsCriticalQuota" . -}}
apiVersion: v1
kind: ResourceQuota
metadata:
  name: {{ .Release.Name }}-critical-pods
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  hard: {pods: 1G}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [system-cluster-critical, system-node-critical]}
{{- end }}
