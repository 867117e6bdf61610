{{- /* The alerts and dashboards know each program by its job label, which is its app.kubernetes.io/name. */}}
{{- if ((.Values.monitoring).serviceMonitor).enabled }}
{{- $labels := include "merapi.labelsWith" (list . .Values.monitoring.serviceMonitor.labels) }}
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-scheduler-metrics
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "merapi.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  selector: {{- include "merapi.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .Release.Name }}-scheduler
  namespace: {{ .Release.Namespace }}
  labels: {{ $labels }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "merapi.selector" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - port: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ .Release.Name }}-daemons
  namespace: {{ .Release.Namespace }}
  labels: {{ $labels }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ quote .Release.Name }}
    matchExpressions:
      - key: app.kubernetes.io/name
        operator: In
        values:
          {{- range list "device-plugin-vgpu" "device-plugin-mig" "dra-driver" "numa-agent" "colocation-agent" "topology-discovery" "topology-discovery-node" }}
          - {{ $.Chart.Name }}-{{ . }}
          {{- end }}
  podMetricsEndpoints:
    - port: metrics
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_node_name], targetLabel: node}
{{- end }}
