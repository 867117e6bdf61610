{{- $name := printf "%s-webhook" .Release.Name }}
{{- $injection := dict }}
{{- if ((.Values.webhook).certManager).enabled }}
  {{- $injection = dict "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace $name) }}
{{- end -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  selector: {{- include "merapi.selector" . | nindent 4 }}
  ports:
    - name: webhook
      port: 443
      targetPort: webhook
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
  {{- with $injection }}
  annotations: {{ toJson . }}
  {{- end }}
webhooks:
  - name: gate.merapi.io
    admissionReviewVersions: [v1]
    sideEffects: None
    # A pod that misses its gate is held by the filter verb instead.
    failurePolicy: Ignore
    # A later webhook may add a volume, which takes a pod out of the direct lane.
    reinvocationPolicy: IfNeeded
    timeoutSeconds: {{ .Values.webhook.timeoutSeconds }}
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [pods]
        operations: [CREATE]
        scope: Namespaced
    matchConditions:
      - name: ours
        expression: {{ printf "%s || %s" (include "merapi.podIsOurs" .) (include "merapi.podIsInResourceGroup" .) | quote }}
      - name: unbound
        expression: "!has(object.spec.nodeName) || object.spec.nodeName == ''"
    clientConfig: {{- include "merapi.webhookClient" (list . "/pods/mutate") | nindent 6 }}
{{- range $verb, $kind := dict "mutate" "Mutating" "validate" "Validating" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}WebhookConfiguration
metadata:
  name: {{ $.Release.Name }}-admission
  labels: {{- include "merapi.labels" $ | nindent 4 }}
  {{- with $injection }}
  annotations: {{ toJson . }}
  {{- end }}
webhooks:
  {{- range $subject, $webhook := get (include "merapi.admissionWebhooks" $ | fromYaml) $verb }}
  {{- $plural := default $subject $webhook.plural }}
  {{- $isServed := or (not $webhook.ofWorkloads) (eq (include "merapi.workloads" $) "true") }}
  {{- $isOn := and $isServed (dig "admission" $verb $plural (not $webhook.optional) $.Values.AsMap) }}
  {{- /* cert-manager's injector becomes an owner of each entry, which Helm then cannot remove. */}}
  {{- if or $isOn $injection }}
  - name: {{ $verb }}{{ trimSuffix "s" $subject }}.merapi.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ $webhook.failurePolicy }}
    timeoutSeconds: {{ dig "admission" "timeoutSeconds" 10 $.Values.AsMap }}
    rules: {{- toYaml $webhook.rules | nindent 6 }}
    matchConditions:
      {{- range $name, $expression := ternary $webhook.conditions (dict "turned-off" "false") $isOn }}
      - name: {{ $name }}
        expression: {{ quote $expression }}
      {{- end }}
    clientConfig: {{- include "merapi.webhookClient" (list $ (printf "/%s/%s" $plural $verb)) | nindent 6 }}
  {{- end }}
  {{- end }}
{{- end }}
