{{- if .Values.discovery.enabled }}
{{- $name := printf "%s-topology-discovery" .Release.Name }}
{{- $account := dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
  - {apiGroups: [topology.volcano.sh], resources: [hypernodes], verbs: [list, watch, create, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects: [{{ toJson $account }}]
{{- /* The rules in each namespace. Of Secrets, it may read those that the configuration names. */}}
{{- $rules := dict .Release.Namespace (list
  (dict "resources" (list "configmaps") "resourceNames" (list (print .Release.Name "-controller-configmap")) "verbs" (list "list" "watch"))
  (dict "resources" (list "events") "verbs" (list "create"))) }}
{{- $conf := fromYaml .Values.discovery.conf }}
{{- with $conf.Error }}{{ fail (print "discovery.conf: " .) }}{{ end }}
{{- range $source := $conf.networkTopologyDiscovery }}
{{- $secret := (($source).credentials).secretRef }}
{{- if and ($source).enabled ($secret).name }}
{{- $namespace := $secret.namespace | default $.Release.Namespace | toString }}
{{- $rule := dict "resources" (list "secrets") "resourceNames" (list (toString $secret.name)) "verbs" (list "get") }}
{{- $_ := set $rules $namespace (append (get $rules $namespace | default list) $rule) }}
{{- end }}
{{- end }}
{{- range $namespace, $list := $rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  labels: {{- include "merapi.labels" $ | nindent 4 }}
rules:
  {{- range $list }}
  - {{ toJson (set . "apiGroups" (list "")) }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  labels: {{- include "merapi.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects: [{{ toJson $account }}]
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-controller-configmap
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
data:
  volcano-controller.conf: |
    {{- .Values.discovery.conf | trimSuffix "\n" | nindent 4 }}
{{- if or .Values.discovery.nodes.lldp .Values.discovery.nodes.nvlink }}
{{- $name := print $name "-node" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
  # The policy below narrows this.
  - {apiGroups: [""], resources: [nodes/status], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "merapi.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects: [{{ toJson (merge (dict "name" $name) $account) }}]
---
{{ include "merapi.ownNodePolicy" (dict "chart" . "name" $name "daemon" "topology discovery" "allowed" (dict
  "annotations" "key in ['merapi.io/lldp-neighbours', 'merapi.io/nvlink-domain']"
  "status" "false")) }}
{{- end }}
{{- end }}
