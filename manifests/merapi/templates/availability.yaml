{{- $name := printf "%s-scheduler" .Release.Name -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "merapi.selector" . | nindent 6 }}
{{- $leases := dict (printf "%s-extender" .Release.Name) $name }}
{{- if include "merapi.hasKubeScheduler" . }}
  {{- $_ := set $leases (printf "%s-kube-scheduler" .Release.Name) (printf "%s-kube-scheduler" .Release.Name) }}
{{- end }}
{{- range $account, $lease := $leases }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $account }}-lease
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "merapi.labels" $ | nindent 4 }}
rules:
  # A creation cannot be limited by name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [{{ $lease }}]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $account }}-lease
  namespace: {{ $.Release.Namespace }}
  labels: {{- include "merapi.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $account }}-lease
subjects:
  - kind: ServiceAccount
    name: {{ $account }}
    namespace: {{ $.Release.Namespace }}
{{- end }}
---
# Otherwise the API server would queue a renewal behind the binds of a large gang.
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: {{ $name }}-leases
  labels: {{- include "merapi.labels" . | nindent 4 }}
spec:
  priorityLevelConfiguration: {name: leader-election}
  matchingPrecedence: 200
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        {{- range $account, $_ := $leases }}
        - kind: ServiceAccount
          serviceAccount: {name: {{ $account }}, namespace: {{ $.Release.Namespace }}}
        {{- end }}
      resourceRules:
        - apiGroups: [coordination.k8s.io]
          resources: [leases]
          verbs: [get, create, update]
          namespaces: [{{ .Release.Namespace }}]
