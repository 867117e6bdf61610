{{- define "merapi.jobPluginRules" -}}
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get, create, patch, delete]
- apiGroups: [""]
  resources: [services]
  verbs: [get, create, delete]
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  verbs: [get, create, delete]
# Only the verbs that the policy below can confine. A patch would show any Secret, as a get does.
- apiGroups: [""]
  resources: [secrets]
  verbs: [create, delete]
{{- end }}
{{- if eq (include "merapi.workloads" .) "true" }}
{{- $name := printf "%s-job-objects" .Release.Name }}
{{ include "merapi.extenderRole" (list . "job-plugins" (include "merapi.jobPluginRules" .)) }}
---
# Confines those rights to write to the objects of Jobs.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps, secrets, services]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [networking.k8s.io]
        apiVersions: [v1]
        resources: [networkpolicies]
        operations: [CREATE, DELETE]
  matchConditions:
    - name: by-the-extender
      expression: request.userInfo.username == "system:serviceaccount:{{ .Release.Namespace }}:{{ .Release.Name }}-extender"
    - name: not-its-own-record
      expression: >-
        !(request.resource.resource == "configmaps" && request.namespace == "{{ .Release.Namespace }}" &&
        request.?name.orValue("") in ["{{ .Release.Name }}-scheduler-usage", "{{ .Release.Name }}-gpu-hours"])
    - name: not-its-own-certificate
      expression: >-
        !(request.resource.resource == "secrets" && request.operation == "UPDATE" &&
        request.namespace == "{{ .Release.Namespace }}" &&
        request.?name.orValue("") == "{{ .Release.Name }}-certificate")
    {{- if include "merapi.isHub" . }}
    - name: not-the-mark-of-a-member
      expression: >-
        !(request.resource.resource == "secrets" && request.operation == "UPDATE" &&
        request.namespace == "{{ include "merapi.membersNamespace" . }}" &&
        "merapi.io/member" in oldObject.metadata.?labels.orValue({}) && object.?data == oldObject.?data)
    {{- end }}
  validations:
    - expression: >-
        (oldObject == null ? object : oldObject).metadata.?ownerReferences.orValue([]).exists(owner,
        owner.apiVersion == "batch.volcano.sh/v1alpha1" && owner.kind == "Job")
      reason: Forbidden
      # The extender knows this refusal by its words.
      message: the object does not belong to a Job
    - expression: request.resource.resource != "secrets" || object == null || object.type == "Opaque"
      reason: Forbidden
      message: a Job's Secret must be Opaque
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
