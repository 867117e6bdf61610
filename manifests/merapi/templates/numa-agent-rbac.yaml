{{- if (.Values.numaAgent).enabled }}
{{- $name := printf "%s-numa-agent" .Release.Name }}
{{- $metadata := dict "name" $name "labels" (include "merapi.labels" . | fromYaml) }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ merge (dict "namespace" .Release.Namespace) $metadata | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ toJson $metadata }}
rules:
  - {apiGroups: [""], resources: [nodes, pods], verbs: [list, watch]}
  # The policy below narrows this.
  - {apiGroups: [nodeinfo.volcano.sh], resources: [numatopologies], verbs: [list, watch, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{ toJson $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace }}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{ toJson $metadata }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [nodeinfo.volcano.sh], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [numatopologies]}
  matchConditions:
    - name: from-the-agent
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ $name }}'
  validations:
    - expression: >-
        request.userInfo.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [object.metadata.name]
      message: the NUMA agent may write only the Numatopology of the node that its pod runs on
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{ toJson $metadata }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
