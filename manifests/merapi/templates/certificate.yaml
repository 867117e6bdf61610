# The extender fills it, so that an upgrade or a rollback never puts an old key back.
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-certificate
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
{{- define "merapi.trustRules" -}}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  resourceNames: [{{ .Release.Name }}-webhook, {{ .Release.Name }}-admission]
  verbs: [get, list, watch, patch]
{{- end }}
{{- if not ((.Values.webhook).certManager).enabled }}
{{- $name := printf "%s-webhook-trust" .Release.Name }}
---
{{ include "merapi.extenderRole" (list . "webhook-trust" (include "merapi.trustRules" .)) }}
---
# Confines that right to the caBundles. Whoever can aim a webhook can read and change any object.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: [v1]
        resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
        operations: [UPDATE]
  matchConditions:
    - name: by-the-extender
      expression: request.userInfo.username == "system:serviceaccount:{{ .Release.Namespace }}:{{ .Release.Name }}-extender"
  variables:
    {{- range $variable, $object := dict "before" "oldObject" "after" "object" }}
    - name: {{ $variable }}
      expression: >-
        dyn({{ $object }}).?webhooks.orValue([]).map(webhook, [webhook.name,
        {{- range list "rules" "matchConditions" "matchPolicy" "namespaceSelector" "objectSelector" "failurePolicy" "sideEffects"
          "timeoutSeconds" "reinvocationPolicy" "admissionReviewVersions" "clientConfig.?url" }} webhook.?{{ . }}.orValue(null),{{ end }}
        webhook.clientConfig.?service.orValue(null)])
    {{- end }}
  validations:
    - expression: variables.after == variables.before
      reason: Forbidden
      message: the extender may change only the caBundle of a webhook
    - expression: >-
        ['labels', 'annotations', 'finalizers', 'ownerReferences'].all(field,
        dyn(object.metadata)[?field] == dyn(oldObject.metadata)[?field])
      reason: Forbidden
      message: the extender may change only the caBundle of a webhook
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
