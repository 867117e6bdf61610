{{- /* The binding that puts a ValidatingAdmissionPolicy in force. Takes the policy's metadata. */}}
{{- define "merapi.policyBinding" -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{ toJson . }}
spec:
  policyName: {{ .name }}
  validationActions: [Deny]
{{- end }}
