{{- /* After "helm uninstall", nothing else would ever ungate a pod or let a Job's pod be deleted. */}}
{{- $name := printf "%s-clean-up" .Release.Name }}
{{- $labels := dict "app.kubernetes.io/name" (print .Chart.Name "-clean-up") "app.kubernetes.io/instance" .Release.Name }}
{{- $hook := dict "helm.sh/hook" "post-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded,hook-failed" }}
{{- $metadata := dict "name" $name "labels" $labels "annotations" $hook }}
{{- $namespaced := merge (dict "namespace" .Release.Namespace) $metadata -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- toYaml $namespaced | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- toYaml $metadata | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, patch]
  - apiGroups: [batch.volcano.sh]
    resources: [jobs]
    verbs: [list, patch]
  - apiGroups: [merapi.io]
    resources: [dispatches]
    verbs: [list, patch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations]
    resourceNames: [{{ .Release.Name }}-webhook]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ .Release.Namespace }}
---
apiVersion: batch/v1
kind: Job
{{- /* One that has failed stays, as its log names what is left. */}}
{{- $kept := dict "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
metadata: {{- mergeOverwrite (deepCopy $namespaced) (dict "annotations" $kept) | toYaml | nindent 2 }}
spec:
  backoffLimit: 2
  # Within Helm's five minutes, so that it removes these rights even if the image cannot be pulled.
  activeDeadlineSeconds: 240
  template:
    metadata:
      labels: {{ toJson $labels }}
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $name }}
      {{- if not (include "merapi.needsCriticalQuota" .) }}
      priorityClassName: {{ quote .Values.priorityClassName }}
      {{- end }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      securityContext: {{- include "merapi.podSecurity" . | nindent 8 }}
      containers:
        - name: clean-up
          image: {{ quote .Values.extender.image }}
          args:
            - clean-up
            - --release={{ .Release.Name }}
            {{- range .Values.schedulerNames }}
            - --scheduler-name={{ . }}
            {{- end }}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          securityContext: {{- include "merapi.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: scratch
          emptyDir: {}
