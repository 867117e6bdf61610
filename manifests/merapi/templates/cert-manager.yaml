{{- if ((.Values.webhook).certManager).enabled }}
{{- $name := printf "%s-webhook" .Release.Name }}
{{- $host := printf "%s.%s.svc" $name .Release.Namespace }}
{{- with .Values.webhook.url }}
  {{- $host = (urlParse .).hostname }}
{{- end }}
{{- $issuer := .Values.webhook.certManager.issuerRef }}
{{- if not $issuer }}
{{- /* Under a lasting authority, the certificate is trusted while a renewed one is on its way to the pods. */}}
{{- $issuer = dict "name" (print $name "-authority") }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-self-signed
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $issuer.name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  isCA: true
  commonName: merapi-webhook-authority
  duration: 87600h
  # With the same key, a renewed authority vouches for what the old one signed.
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  secretName: {{ $issuer.name }}
  issuerRef: {name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $issuer.name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  ca: {secretName: {{ $issuer.name }}}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  {{ ternary "ipAddresses" "dnsNames" (regexMatch "^[0-9.]+$" $host) }}: [{{ quote $host }}]
  # A self-signed certificate with no subject has no issuer either, and Java cannot read it.
  commonName: merapi-webhook
  duration: {{ .Values.webhook.certificateLifetime | default "2160h" }}
  privateKey: {rotationPolicy: Always}
  secretName: {{ $name }}-issued
  issuerRef: {{ toJson $issuer }}
{{- end }}
