{{- /* Pods that take no lease would plan beside the new leader. */}}
{{- with lookup "apps/v1" "Deployment" .Release.Namespace (printf "%s-scheduler" .Release.Name) }}
  {{- if not (contains "--lease=" (toJson .spec.template.spec.containers)) }}
    {{- fail (printf "the installed scheduler elects no leader, so it must end first: kubectl delete deployment %s -n %s --cascade=foreground" .metadata.name .metadata.namespace) }}
  {{- end }}
{{- end }}
{{- $certManager := ((.Values.webhook).certManager).enabled }}
{{- $attached := (.Values.attach).enabled }}
{{- $sidecar := include "merapi.hasKubeScheduler" . }}
{{- $isHub := include "merapi.isHub" . }}
{{- if and $isHub (or $attached (.Values.member).enabled (ne (include "merapi.workloads" .) "true")) }}
  {{- fail "a hub runs no pods: hub.enabled needs workloads.enabled, and goes with neither attach.enabled nor member.enabled" }}
{{- else if and (.Values.hub).karmada (not $isHub) }}
  {{- fail "hub.karmada needs hub.enabled" }}
{{- else if not (or $attached $sidecar $isHub) }}
  {{- fail "with kubeScheduler.enabled off, nothing would bind pods: turn on attach.enabled for a kube-scheduler of your own" }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-scheduler
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  replicas: {{ dig "replicas" 2 .Values.AsMap }}
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "merapi.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "merapi.labels" . | nindent 8 }}
      annotations:
        # It is read once, at start, so a change must replace the pod.
        merapi.io/kube-scheduler-config: {{ include (print .Template.BasePath "/kube-scheduler-config.yaml") . | sha256sum | quote }}
    spec:
      serviceAccountName: {{ .Release.Name }}-extender
      # Each container mounts its own token.
      automountServiceAccountToken: false
      priorityClassName: {{ quote .Values.priorityClassName }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "merapi.selector" $ | nindent 14 }}
        {{- end }}
      securityContext: {{- include "merapi.podSecurity" . | nindent 8 }}
      containers:
        - name: extender
          image: {{ quote .Values.extender.image }}
          args:
            {{- range .Values.schedulerNames }}
            - --scheduler-name={{ . }}
            {{- end }}
            - --direct-scheduler-name={{ include "merapi.directName" . }}
            {{- if and (include "merapi.directName" .) (.Values.directLane).byDefault }}
            - --direct-by-default
            {{- end }}
            - --scheduler-conf-configmap={{ .Release.Namespace }}/{{ .Release.Name }}-scheduler-configmap
            - --sharding-configmap={{ .Release.Namespace }}/{{ .Release.Name }}-sharding-configmap
            - --usage-configmap={{ .Release.Namespace }}/{{ .Release.Name }}-scheduler-usage
            - --gpu-hours-configmap={{ .Release.Namespace }}/{{ .Release.Name }}-gpu-hours
            {{- if include "merapi.hasDashboard" . }}
            - --dashboard-address=0.0.0.0:8446
            {{- /* For kubectl port-forward, whose tunnel is encrypted already. */}}
            - --dashboard-address=127.0.0.1:8090
            {{- end }}
            - --admission-conf-configmap={{ .Release.Namespace }}/{{ .Release.Name }}-admission-configmap
            {{- if include "merapi.grantsCards" . }}
            - --device-configmap={{ .Values.vgpu.deviceConfigMap }}
            {{- end }}
            - --workloads={{ include "merapi.workloads" . }}
            {{- if $isHub }}
            - --hub
            {{- if .Values.hub.karmada }}
            - --hub-karmada
            {{- end }}
            - --hub-members-namespace={{ include "merapi.membersNamespace" . }}
            - --hub-start-timeout={{ .Values.hub.startTimeout | default "2m" }}
            - --hub-member-timeout={{ .Values.hub.memberTimeout | default "10m" }}
            - --hub-reserve-after={{ .Values.hub.reserveAfter | default "10m" }}
            {{- end }}
            {{- if $attached }}
            - --extender-address=0.0.0.0:8445
            - --extender-tls-cert=/etc/merapi/attach/tls.crt
            - --extender-tls-key=/etc/merapi/attach/tls.key
            - --extender-client-ca=/etc/merapi/attach/ca.crt
            {{- end }}
            {{- if $sidecar }}
            - --{{ if $attached }}sidecar{{ else }}extender{{ end }}-address=127.0.0.1:{{ .Values.extender.port }}
            {{- end }}
            - --certificate-secret={{ .Release.Namespace }}/{{ .Release.Name }}-certificate
            - --certificate-lifetime={{ .Values.webhook.certificateLifetime | default "2160h" }}
            {{- if $certManager }}
            - --webhook-tls-cert=/etc/merapi/webhook/tls.crt
            - --webhook-tls-key=/etc/merapi/webhook/tls.key
            {{- else }}
            - --webhook-configuration={{ .Release.Name }}-webhook
            - --webhook-configuration={{ .Release.Name }}-admission
            {{- end }}
            - --lease={{ .Release.Namespace }}/{{ .Release.Name }}-scheduler
            - --peer-address=[$(POD_IP)]:8444
            {{- range .Values.extender.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          ports:
            {{- if $attached }}
            - {name: attach, containerPort: 8445}
            {{- end }}
            {{- if include "merapi.hasDashboard" . }}
            - {name: dashboard, containerPort: 8446}
            {{- end }}
            - {name: peer, containerPort: 8444}
            - {name: webhook, containerPort: 8443}
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 11251}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 5
          # The API server goes on calling the webhooks until it hears that this pod is ending.
          lifecycle:
            preStop:
              sleep: {seconds: 3}
          resources: {{ toJson .Values.extender.resources }}
          securityContext: {{- include "merapi.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: extender-token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
            - {name: scratch, mountPath: /tmp}
            {{- if $certManager }}
            - {name: webhook-certificate, mountPath: /etc/merapi/webhook, readOnly: true}
            {{- end }}
            {{- if $attached }}
            - {name: attach-certificate, mountPath: /etc/merapi/attach, readOnly: true}
            {{- end }}
        {{- if $sidecar }}
        - name: kube-scheduler
          {{- /* Providers add to the version, as in v1.34.3-eks-1a2b3c. */}}
          {{- $version := regexFind "[0-9]+[.][0-9]+[.][0-9]+" .Capabilities.KubeVersion.Version }}
          {{- $repository := .Values.kubeScheduler.repository | default "registry.k8s.io/kube-scheduler" }}
          image: {{ .Values.kubeScheduler.image | default (printf "%s:v%s" $repository $version) | quote }}
          command:
            - kube-scheduler
            - --config=/etc/merapi/kube-scheduler/config.yaml
            # Saves it a role in kube-system. Its own metrics still accept bearer tokens.
            - --authentication-skip-lookup=true
            # A pod refused for its pod affinity sleeps through a nomination, and through its peers'
            # arrival at the barrier. This has it tried again at the next sweep, within 30 s.
            - --pod-max-in-unschedulable-pods-duration=1s
            {{- range $gate, $on := .Values.kubeScheduler.featureGates }}
            - --feature-gates={{ $gate }}={{ $on }}
            {{- end }}
          # Both probe the extender. Without it this one can bind nothing, and must give up its lease.
          startupProbe:
            httpGet: {path: /leasez, port: 11251}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /leasez, port: 11251}
            periodSeconds: 2
            timeoutSeconds: 3
            terminationGracePeriodSeconds: 3
          readinessProbe:
            httpGet: {path: /readyz, port: 10259, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson .Values.kubeScheduler.resources }}
          securityContext: {{- include "merapi.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: kube-scheduler-token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
            - {name: kube-scheduler-config, mountPath: /etc/merapi/kube-scheduler, readOnly: true}
        {{- end }}
      volumes:
        - name: extender-token
          projected:
            sources:
              - serviceAccountToken:
                  path: token
              - configMap:
                  name: kube-root-ca.crt
              - downwardAPI:
                  items:
                    - {path: namespace, fieldRef: {fieldPath: metadata.namespace}}
        - name: scratch
          emptyDir: {}
        {{- if $certManager }}
        - name: webhook-certificate
          secret:
            secretName: {{ .Release.Name }}-webhook-issued
        {{- end }}
        {{- if $attached }}
        - name: attach-certificate
          secret:
            secretName: {{ required "attach.enabled needs attach.tlsSecret, with tls.crt, tls.key and ca.crt" .Values.attach.tlsSecret | quote }}
        {{- end }}
        {{- if $sidecar }}
        - name: kube-scheduler-token
          secret:
            secretName: {{ .Release.Name }}-kube-scheduler
        - name: kube-scheduler-config
          configMap:
            name: {{ .Release.Name }}-kube-scheduler
        {{- end }}
