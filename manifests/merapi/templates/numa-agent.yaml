{{- if (.Values.numaAgent).enabled }}
{{- $agent := .Values.numaAgent }}
{{- $selector := dict "app.kubernetes.io/name" (print .Chart.Name "-numa-agent") "app.kubernetes.io/instance" .Release.Name }}
{{- $paths := without (concat (list "/sys" "/proc") $agent.configPaths) $agent.kubeletDirectory }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-numa-agent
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
      serviceAccountName: {{ .Release.Name }}-numa-agent
      priorityClassName: {{ quote $agent.priorityClassName }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson $agent.nodeSelector }}
      tolerations: {{ toJson $agent.tolerations }}
      enableServiceLinks: false
      containers:
        - name: numa-agent
          image: {{ quote $agent.image }}
          args: {{ concat (list "--host-root=/host" (print "--kubelet-directory=" $agent.kubeletDirectory)) $agent.extraArgs | toJson }}
          env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          ports:
            - {name: metrics, containerPort: 9397}
          startupProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 2, failureThreshold: 150}
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 30, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: metrics}, timeoutSeconds: 5}
          resources: {{ toJson $agent.resources }}
          securityContext:
            {{- include "merapi.containerSecurity" . | nindent 12 }}
            # The kubelet's socket and checkpoints are root's.
            runAsUser: 0
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            {{- range $index, $path := $paths }}
            - {name: host-{{ $index }}, mountPath: {{ print "/host" $path | quote }}, readOnly: true}
            {{- end }}
            # The whole folder, since a checkpoint is replaced at each write. It follows the host's
            # mounts, or it would keep the volumes of ended pods busy.
            - name: kubelet
              mountPath: {{ print "/host" $agent.kubeletDirectory | quote }}
              readOnly: true
              mountPropagation: HostToContainer
            {{- range $agent.hiddenFolders }}
            - {name: nothing, mountPath: {{ print "/host" $agent.kubeletDirectory "/" . | quote }}, readOnly: true}
            {{- end }}
      volumes:
        - {name: scratch, emptyDir: {}}
        - {name: nothing, emptyDir: {}}
        - {name: kubelet, hostPath: {path: {{ quote $agent.kubeletDirectory }}, type: Directory}}
        {{- range $index, $path := $paths }}
        - {name: host-{{ $index }}, hostPath: {path: {{ quote $path }}, type: Directory}}
        {{- end }}
{{- end }}
