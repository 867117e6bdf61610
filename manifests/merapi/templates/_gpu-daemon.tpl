{{- /* Not empty if some daemon takes the grants that the extender writes. An upgrade with --reuse-values may lack "mig". */}}
{{- define "merapi.grantsCards" -}}
{{ if or .Values.vgpu.enabled (.Values.mig).enabled }}true{{ end }}
{{- end }}

{{- /*
The DaemonSet of the GPU daemon "program", for the nodes in "mode". "args" are its own flags.
"kubeletPath" is where it finds the kubelet's folder, of which it may write to "kubeletFolders".
*/}}
{{- define "merapi.gpuDaemonSet" -}}
{{- $chart := .chart }}
{{- $values := get $chart.Values .mode }}
{{- $name := print $chart.Release.Name "-" .program }}
{{- /* Another name than the scheduler's, whose Service would otherwise select these pods. */}}
{{- $selector := dict "app.kubernetes.io/name" (print $chart.Chart.Name "-" .program) "app.kubernetes.io/instance" $chart.Release.Name }}
{{- $cuts := ne .mode "vgpu" }}
{{- $kubeletFolders := append .kubeletFolders "pod-resources" -}}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ $name }}
  namespace: {{ $chart.Release.Namespace }}
  labels: {{- include "merapi.labels" $chart | nindent 4 }}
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
      serviceAccountName: {{ $name }}
      priorityClassName: {{ quote $values.priorityClassName }}
      imagePullSecrets: {{ toJson $chart.Values.imagePullSecrets }}
      nodeSelector: {{ toJson $values.nodeSelector }}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: merapi.io/gpu-mode, operator: In, values: [{{ .mode }}]}]
              {{- if eq .mode "vgpu" }}
              - matchExpressions: [{key: merapi.io/gpu-mode, operator: DoesNotExist}]
              {{- end }}
      tolerations: {{ toJson $values.tolerations }}
      # NVML names the processes on a card only to those who can see them.
      hostPID: true
      enableServiceLinks: false
      containers:
        - name: {{ .program }}
          image: {{ quote $values.image }}
          args:
            - --host-root=/host
            - {{ print "--state-directory=" $values.stateDirectory | quote }}
            {{- with $values.driverRoot }}
            - {{ print "--driver-root=" . | quote }}
            {{- end }}
            {{- range concat .args $values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
            {{- range $values.extraEnv }}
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
          resources: {{ toJson $values.resources }}
          securityContext:
            # NVML opens the device nodes of every card, also of a driver that is loaded later.
            privileged: true
            runAsUser: 0
            readOnlyRootFilesystem: true
          volumeMounts:
            # It follows the host's mounts, so a driver container can come and go.
            - {name: host, mountPath: /host, readOnly: true, mountPropagation: HostToContainer}
            {{- range $kubeletFolders }}
            - {name: {{ kebabcase . }}, mountPath: {{ print $.kubeletPath "/" . | quote }}, readOnly: {{ eq . "pod-resources" }}}
            {{- end }}
            - {name: cdi, mountPath: /var/run/cdi}
            - {name: state, mountPath: {{ quote $values.stateDirectory }}}
            {{- if $cuts }}
            - {name: cards, mountPath: /var/lib/merapi/cards}
            {{- end }}
            - {name: scratch, mountPath: /tmp}
            {{- range $values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: host
          hostPath: {path: /, type: Directory}
        {{- range $kubeletFolders }}
        - name: {{ kebabcase . }}
          hostPath: {path: {{ print $values.kubeletDirectory "/" . | quote }}, type: Directory}
        {{- end }}
        # The same for all three daemons, as it holds their lock on the cards.
        - name: cdi
          hostPath: {path: {{ quote $chart.Values.vgpu.cdiDirectory }}, type: DirectoryOrCreate}
        - name: state
          hostPath: {path: {{ quote $values.stateDirectory }}, type: DirectoryOrCreate}
        {{- if $cuts }}
        - name: cards
          hostPath: {path: {{ quote $chart.Values.mig.cardsDirectory }}, type: DirectoryOrCreate}
        {{- end }}
        - name: scratch
          emptyDir: {}
        {{- range $values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}

{{- /* The DaemonSet of a device plugin. Both read the ConfigMaps that the extender does. */}}
{{- define "merapi.devicePlugin" -}}
{{- $vgpu := .chart.Values.vgpu -}}
{{- $args := list
  (print "--device-configmap=" $vgpu.deviceConfigMap)
  (print "--node-configmap=" $vgpu.nodeConfigMap)
  (print "--driver-injection=" (get .chart.Values .mode).driverInjection) -}}
{{ include "merapi.gpuDaemonSet" (dict "chart" .chart "mode" .mode "program" (print "device-plugin-" .mode)
  "kubeletPath" "/var/lib/kubelet" "kubeletFolders" (list "device-plugins") "args" (concat $args .args)) }}
{{- end }}
