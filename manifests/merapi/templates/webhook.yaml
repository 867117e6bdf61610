{{- $name := printf "%s-webhook" .Release.Name }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- with .Values.webhook.url }}
  {{- $host = (urlParse .).hostname }}
{{- end }}

{{- /* An upgrade keeps the certificate, unless it was made for another host. */}}
{{- $installed := lookup "v1" "Secret" .Release.Namespace $name }}
{{- $certificate := $installed.data }}
{{- if ne (dig "metadata" "annotations" "merapi.io/host" "" $installed) $host }}
  {{- $authority := genCA (printf "%s-ca" $name) 3650 }}
  {{- $addresses := ternary (list $host) list (regexMatch "^[0-9.]+$" $host) }}
  {{- $made := genSignedCert $name $addresses (list $host) 3650 $authority }}
  {{- $certificate = dict "ca.crt" (b64enc $authority.Cert) "tls.crt" (b64enc $made.Cert) "tls.key" (b64enc $made.Key) }}
{{- end -}}
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
  annotations:
    merapi.io/host: {{ quote $host }}
data: {{- toYaml $certificate | nindent 2 }}
---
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
webhooks:
  - name: gate.merapi.io
    admissionReviewVersions: [v1]
    sideEffects: None
    # A pod that misses its gate is held by the filter verb instead.
    failurePolicy: Ignore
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
    clientConfig: {{- include "merapi.webhookClient" (list . $certificate "/pods/mutate") | nindent 6 }}
{{- range $verb, $kind := dict "mutate" "Mutating" "validate" "Validating" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}WebhookConfiguration
metadata:
  name: {{ $.Release.Name }}-admission
  labels: {{- include "merapi.labels" $ | nindent 4 }}
webhooks:
  {{- range $subject, $webhook := get (include "merapi.admissionWebhooks" $ | fromYaml) $verb }}
  {{- $plural := default $subject $webhook.plural }}
  {{- if dig "admission" $verb $plural (not $webhook.optional) $.Values.AsMap }}
  - name: {{ $verb }}{{ trimSuffix "s" $subject }}.merapi.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ $webhook.failurePolicy }}
    timeoutSeconds: {{ dig "admission" "timeoutSeconds" 10 $.Values.AsMap }}
    rules: {{- toYaml $webhook.rules | nindent 6 }}
    matchConditions:
      {{- range $name, $expression := $webhook.conditions }}
      - name: {{ $name }}
        expression: {{ quote $expression }}
      {{- end }}
    clientConfig: {{- include "merapi.webhookClient" (list $ $certificate (printf "/%s/%s" $plural $verb)) | nindent 6 }}
  {{- end }}
  {{- end }}
{{- end }}
