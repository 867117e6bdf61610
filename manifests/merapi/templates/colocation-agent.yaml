{{- if (.Values.colocation).enabled }}
{{- $agent := .Values.colocation }}
{{- $selector := dict "app.kubernetes.io/name" (print .Chart.Name "-colocation-agent") "app.kubernetes.io/instance" .Release.Name }}
{{- $arguments := list "--cgroup-directory=/host/cgroup" (print "--config-map=" .Release.Namespace "/volcano-agent-configuration") }}
{{- if or $agent.configurationJson (not (kindIs "invalid" $agent.configuration)) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: volcano-agent-configuration
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
data:
  colocation-config: {{ $agent.configurationJson | default (toPrettyJson $agent.configuration) | toJson }}
---
{{- end }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-colocation-agent
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {{ toJson $selector }}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels: {{ toJson $selector }}
    spec:
      serviceAccountName: {{ .Release.Name }}-colocation-agent
      priorityClassName: {{ quote $agent.priorityClassName }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson $agent.nodeSelector }}
      tolerations: {{ toJson $agent.tolerations }}
      enableServiceLinks: false
      hostPID: {{ $agent.bandwidth }}
      containers:
        - name: colocation-agent
          image: {{ quote $agent.image }}
          args: {{ concat $arguments $agent.extraArgs | toJson }}
          env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            - {name: POD_UID, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}
          ports:
            - {name: metrics, containerPort: 9398}
          startupProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 2, failureThreshold: 150}
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 30, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: metrics}, timeoutSeconds: 5}
          resources: {{ toJson $agent.resources }}
          securityContext:
            # The control files are root's.
            runAsUser: 0
            readOnlyRootFilesystem: true
            # Kubernetes does not let it be false beside SYS_ADMIN.
            allowPrivilegeEscalation: {{ $agent.bandwidth }}
            capabilities:
              drop: [ALL]
              {{- if $agent.bandwidth }}
              add: [NET_ADMIN, SYS_ADMIN, SYS_PTRACE]
              {{- end }}
            seccompProfile: {type: RuntimeDefault}
            {{- with $agent.seLinuxOptions }}
            seLinuxOptions: {{ toJson . }}
            {{- end }}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            - {name: cgroups, mountPath: /host/cgroup}
      volumes:
        - {name: scratch, emptyDir: {}}
        - {name: cgroups, hostPath: {path: /sys/fs/cgroup, type: Directory}}
{{- end }}
