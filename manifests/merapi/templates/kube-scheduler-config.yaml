{{- if include "merapi.hasKubeScheduler" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-kube-scheduler
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
data:
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    clientConnection: {{- toYaml .Values.kubeScheduler.clientConnection | nindent 6 }}
    enableProfiling: false
    enableContentionProfiling: false
    # The default lease belongs to the cluster's own scheduler.
    leaderElection:
      leaderElect: true
      resourceNamespace: {{ .Release.Namespace }}
      resourceName: {{ .Release.Name }}-kube-scheduler
      leaseDuration: 10s
      renewDeadline: 7s
      retryPeriod: 1s
    # The extender must be offered every node that kube-scheduler accepts.
    percentageOfNodesToScore: 100
    # A member that backs off keeps the rest of its gang waiting in bind.
    podInitialBackoffSeconds: 1
    podMaxBackoffSeconds: 2
    profiles:
      {{- range .Values.schedulerNames }}
      - schedulerName: {{ quote . }}
        plugins:
          multiPoint:
            disabled:
              - name: DefaultPreemption
        pluginConfig:
          - name: NodeResourcesFit
            args:
              ignoredResources: {{ toJson $.Values.kubeScheduler.ignoredResources }}
      {{- end }}
    # No managedResources: pods that ask for none of them would skip the extender.
    extenders:
      - urlPrefix: http://127.0.0.1:{{ .Values.extender.port }}
        filterVerb: filter
        prioritizeVerb: prioritize
        bindVerb: bind
        preemptVerb: preempt
        weight: 1
        nodeCacheCapable: true
        # Longer than the extender ever holds a bind call.
        httpTimeout: 15m
        # Otherwise a failed bind would fall through to the default binder and split a gang.
        ignorable: false
{{- end }}
