{{- if .Values.vgpu.enabled }}
{{- $vgpu := .Values.vgpu }}
{{- /* Another name than the scheduler's, whose Service would otherwise select these pods. */}}
{{- $selector := dict "app.kubernetes.io/name" (print .Chart.Name "-device-plugin-vgpu") "app.kubernetes.io/instance" .Release.Name }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-device-plugin-vgpu
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {{ toJson $selector }}
  updateStrategy:
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels: {{ toJson $selector }}
    spec:
      serviceAccountName: {{ .Release.Name }}-device-plugin-vgpu
      priorityClassName: {{ quote $vgpu.priorityClassName }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson $vgpu.nodeSelector }}
      tolerations: {{ toJson $vgpu.tolerations }}
      # NVML names the processes on a card only to those who can see them.
      hostPID: true
      enableServiceLinks: false
      containers:
        - name: device-plugin-vgpu
          image: {{ quote $vgpu.image }}
          args:
            - --host-root=/host
            - {{ print "--state-directory=" $vgpu.stateDirectory | quote }}
            - --device-configmap={{ $vgpu.deviceConfigMap }}
            - --node-configmap={{ $vgpu.nodeConfigMap }}
            - --driver-injection={{ $vgpu.driverInjection }}
            - --limiter={{ $vgpu.limiter }}
            {{- if eq $vgpu.limiter "hami-core" }}
            - {{ print "--limiter-library=" $vgpu.hamiCoreLibrary | quote }}
            {{- end }}
            {{- with $vgpu.driverRoot }}
            - {{ print "--driver-root=" . | quote }}
            {{- end }}
            {{- if $vgpu.allowDisableControl }}
            - --allow-disable-control
            {{- end }}
            {{- range $vgpu.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            {{- range $vgpu.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 9394}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 30
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          resources: {{ toJson $vgpu.resources }}
          securityContext:
            # NVML opens the device nodes of every card, also of a driver that is loaded later.
            privileged: true
            runAsUser: 0
            readOnlyRootFilesystem: true
          volumeMounts:
            # It follows the host's mounts, so a driver container can come and go.
            - {name: host, mountPath: /host, readOnly: true, mountPropagation: HostToContainer}
            - {name: device-plugins, mountPath: /var/lib/kubelet/device-plugins}
            - {name: pod-resources, mountPath: /var/lib/kubelet/pod-resources, readOnly: true}
            - {name: cdi, mountPath: /var/run/cdi}
            - {name: state, mountPath: {{ quote $vgpu.stateDirectory }}}
            - {name: scratch, mountPath: /tmp}
            {{- range $vgpu.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: host
          hostPath: {path: /, type: Directory}
        - name: device-plugins
          hostPath: {path: {{ print $vgpu.kubeletDirectory "/device-plugins" | quote }}, type: Directory}
        - name: pod-resources
          hostPath: {path: {{ print $vgpu.kubeletDirectory "/pod-resources" | quote }}, type: Directory}
        - name: cdi
          hostPath: {path: {{ quote $vgpu.cdiDirectory }}, type: DirectoryOrCreate}
        - name: state
          hostPath: {path: {{ quote $vgpu.stateDirectory }}, type: DirectoryOrCreate}
        - name: scratch
          emptyDir: {}
        {{- range $vgpu.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
