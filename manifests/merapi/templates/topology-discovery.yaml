{{- /*
The pod of either mode. "values" has its settings, and "host" its rights on the host:
"none", "programs", to run those of the host, or "devices", which adds the host's devices.
*/}}
{{- define "merapi.discoveryPod" }}
{{- $selector := dict "app.kubernetes.io/name" (print .chart.Chart.Name "-" .name) "app.kubernetes.io/instance" .chart.Release.Name }}
selector:
  matchLabels: {{ toJson $selector }}
template:
  metadata:
    labels: {{ toJson $selector }}
  spec:
    serviceAccountName: {{ .chart.Release.Name }}-{{ .name }}
    priorityClassName: {{ quote .values.priorityClassName }}
    imagePullSecrets: {{ toJson .chart.Values.imagePullSecrets }}
    nodeSelector: {{ toJson .values.nodeSelector }}
    tolerations: {{ toJson .values.tolerations }}
    enableServiceLinks: false
    containers:
      - name: topology-discovery
        image: {{ quote .chart.Values.discovery.image }}
        args: {{ concat .arguments (ternary list (list "--host-root=/host") (eq .host "none")) .values.extraArgs | toJson }}
        env:
          - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        ports:
          - {name: metrics, containerPort: 9396}
        startupProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 2, failureThreshold: 150}
        livenessProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 30, timeoutSeconds: 5}
        readinessProbe: {httpGet: {path: /readyz, port: metrics}, timeoutSeconds: 5}
        resources: {{ toJson .values.resources }}
        securityContext:
          readOnlyRootFilesystem: true
          runAsUser: {{ eq .host "none" | ternary 65532 0 }}
          {{- if eq .host "devices" }}
          privileged: true
          {{- else }}
          allowPrivilegeEscalation: false
          seccompProfile: {type: RuntimeDefault}
          runAsNonRoot: {{ eq .host "none" }}
          capabilities:
            drop: [ALL]
            {{- if eq .host "programs" }}
            # lldpcli and lldpd's socket belong to lldpd's user.
            add: [SYS_CHROOT, DAC_OVERRIDE]
            {{- end }}
          {{- end }}
        volumeMounts:
          - {name: scratch, mountPath: /tmp}
          {{- if ne .host "none" }}
          - {name: host, mountPath: /host, readOnly: true, mountPropagation: HostToContainer}
          {{- end }}
          {{- range .values.extraVolumeMounts }}
          - {{ toJson . }}
          {{- end }}
    volumes:
      - {name: scratch, emptyDir: {}}
      {{- if ne .host "none" }}
      - {name: host, hostPath: {path: /, type: Directory}}
      {{- end }}
      {{- range .values.extraVolumes }}
      - {{ toJson . }}
      {{- end }}
{{- end }}
{{- if .Values.discovery.enabled }}
{{- $controller := .Values.discovery.controller }}
{{- $nodes := .Values.discovery.nodes }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-topology-discovery
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  # There is no leader election. The tree stays as it is while no pod runs.
  replicas: 1
  strategy: {type: Recreate}
  {{- include "merapi.discoveryPod" (dict "chart" . "name" "topology-discovery" "values" $controller
    "host" (ternary "devices" "none" $controller.ibnetdiscover)
    "arguments" (list (printf "--configmap=%s/%s-controller-configmap" .Release.Namespace .Release.Name))) | trim | nindent 2 }}
{{- if or $nodes.lldp $nodes.nvlink }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-topology-discovery-node
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  {{- include "merapi.discoveryPod" (dict "chart" . "name" "topology-discovery-node" "values" $nodes
    "host" (ternary "devices" "programs" $nodes.nvlink)
    "arguments" (compact (list "node" (ternary "--lldp" "" $nodes.lldp) (ternary "--nvlink" "" $nodes.nvlink)))) | trim | nindent 2 }}
{{- end }}
{{- end }}
