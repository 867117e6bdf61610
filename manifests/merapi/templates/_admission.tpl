{{/*
The webhooks beside the gate, by verb and kind. The controllers cope with a bad object of any kind
that fails open. The conditions spare a call wherever the answer could only be yes, so those writes
also work while the extender is down.
*/}}
{{- define "merapi.admissionWebhooks" -}}
{{- $workloads := eq (include "merapi.workloads" .) "true" }}
{{- $byOthers := printf "request.userInfo.username != 'system:serviceaccount:%s:%s-extender'" .Release.Namespace .Release.Name }}
{{- $specChanges := include "merapi.changes" list }}
{{- $queueChanges := include "merapi.changes" (list "volcano.sh/hierarchy" "volcano.sh/hierarchy-weights"
  "merapi.io/allowed-namespaces" "merapi.io/allowed-priority-classes") -}}
mutate:
  queues:
    failurePolicy: Ignore
    rules:
      - {apiGroups: [scheduling.volcano.sh], apiVersions: [v1beta1], resources: [queues], operations: [CREATE, UPDATE]}
    conditions:
      by-others: {{ $byOthers }}
      changes: {{ $queueChanges }}
  podgroups:
    optional: true
    failurePolicy: Ignore
    rules:
      - {apiGroups: [scheduling.volcano.sh], apiVersions: [v1beta1], resources: [podgroups], operations: [CREATE]}
      {{- if $workloads }}
      - {apiGroups: [batch.volcano.sh], apiVersions: [v1alpha1], resources: [jobs], operations: [CREATE]}
      {{- end }}
    conditions:
      by-others: request.resource.resource == 'jobs' || {{ $byOthers }}
      default-queue: object.?spec.?queue.orValue('') in ['', 'default']
  jobs:
    ofWorkloads: true
    failurePolicy: Fail
    rules:
      - {apiGroups: [batch.volcano.sh], apiVersions: [v1alpha1], resources: [jobs], operations: [CREATE, UPDATE]}
    conditions:
      changes: {{ $specChanges }}
  {{- if (.Values.hub).karmada }}
  # A binding that slipped through would be scheduled outside every queue.
  resourcebindings:
    failurePolicy: Fail
    rules:
      - {apiGroups: [work.karmada.io], apiVersions: [v1alpha2], resources: [resourcebindings], operations: [CREATE]}
    conditions:
      held-kind: object.spec.resource.apiVersion + ' ' + object.spec.resource.kind in ['apps/v1 Deployment', 'batch.volcano.sh/v1alpha1 Job']
  {{- end }}
validate:
  {{- if include "merapi.isHub" . }}
  hyperjobs:
    failurePolicy: Fail
    rules:
      - {apiGroups: [training.volcano.sh], apiVersions: [v1alpha1], resources: [hyperjobs], operations: [CREATE, UPDATE]}
    conditions:
      changes: {{ $specChanges }}
  {{- end }}
  queues:
    failurePolicy: Ignore
    rules:
      - {apiGroups: [scheduling.volcano.sh], apiVersions: [v1beta1], resources: [queues], operations: [CREATE, UPDATE, DELETE]}
    conditions:
      by-others: {{ $byOthers }}
      changes: {{ $queueChanges }}
  podgroups:
    failurePolicy: Ignore
    rules:
      - {apiGroups: [scheduling.volcano.sh], apiVersions: [v1beta1], resources: [podgroups], operations: [CREATE, UPDATE]}
    conditions:
      by-others: {{ $byOthers }}
      changes: request.operation != 'UPDATE' || object.?spec.?queue != oldObject.?spec.?queue || object.?spec.?priorityClassName != oldObject.?spec.?priorityClassName
  hypernodes:
    failurePolicy: Ignore
    rules:
      - {apiGroups: [topology.volcano.sh], apiVersions: [v1alpha1], resources: [hypernodes], operations: [CREATE, UPDATE]}
    conditions:
      changes: {{ $specChanges }}
      beyond-schema: size(object.?spec.?members.orValue([])) == 0 || object.spec.members.exists(member, member.?selector.?regexMatch.hasValue())
  pods:
    optional: true
    failurePolicy: Ignore
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
    conditions:
      ours: {{ include "merapi.podIsOurs" . }}
      has-budget: {{ include "merapi.hasAnnotation" (list "volcano.sh/jdb-min-available" "volcano.sh/jdb-max-unavailable") }}
  jobs:
    ofWorkloads: true
    failurePolicy: Fail
    rules:
      - {apiGroups: [batch.volcano.sh], apiVersions: [v1alpha1], resources: [jobs], operations: [CREATE, UPDATE]}
    conditions:
      changes: {{ include "merapi.changes" (list "merapi.io/max-container-restarts") }}
  cronjobs:
    ofWorkloads: true
    failurePolicy: Fail
    rules:
      - {apiGroups: [batch.volcano.sh], apiVersions: [v1alpha1], resources: [cronjobs], operations: [CREATE, UPDATE]}
    conditions:
      changes: {{ $specChanges }}
  jobtemplates:
    ofWorkloads: true
    failurePolicy: Fail
    rules:
      - {apiGroups: [flow.volcano.sh], apiVersions: [v1alpha1], resources: [jobtemplates], operations: [CREATE, UPDATE]}
    conditions:
      changes: {{ $specChanges }}
  jobflows:
    ofWorkloads: true
    failurePolicy: Fail
    rules:
      - {apiGroups: [flow.volcano.sh], apiVersions: [v1alpha1], resources: [jobflows], operations: [CREATE, UPDATE]}
    conditions:
      changes: {{ include "merapi.changes" (list "merapi.io/branches" "merapi.io/loops") }}
  # Apart from the one above, as a namespace's deletion must not wait for the extender.
  jobflow-deletions:
    ofWorkloads: true
    plural: jobflows
    failurePolicy: Ignore
    rules:
      - {apiGroups: [flow.volcano.sh], apiVersions: [v1alpha1], resources: [jobflows], operations: [DELETE]}
    conditions:
      unfinished: "!(oldObject.?status.?state.?phase.orValue('') in ['Succeed', 'Failed'])"
{{- end }}

{{/* CEL: it is no update, or one that changes the spec or one of the listed annotations. */}}
{{- define "merapi.changes" -}}
request.operation != 'UPDATE' || object.?spec != oldObject.?spec
{{- range . }} || object.metadata.?annotations[?'{{ . }}'] != oldObject.metadata.?annotations[?'{{ . }}']{{ end }}
{{- end }}

{{/* CEL: the object has one of the listed annotations. */}}
{{- define "merapi.hasAnnotation" -}}
has(object.metadata.annotations) && {{ toJson . }}.exists(key, key in object.metadata.annotations)
{{- end }}

{{- define "merapi.podIsOurs" -}}
has(object.spec.schedulerName) && object.spec.schedulerName in {{ append .Values.schedulerNames (include "merapi.directName" .) | compact | toJson }}
{{- end }}

{{/* CEL: a resource group may claim the pod, whatever its scheduler. */}}
{{- define "merapi.podIsInResourceGroup" -}}
{{- $conf := dig "admission" "conf" "" .Values.AsMap | fromYaml }}
{{- with $conf.Error }}
  {{- fail (print "admission.conf is not a YAML map: " .) }}
{{- end }}
{{- $namespaces := list }}
{{- $annotations := list "volcano.sh/resource-group" }}
{{- range $conf.resourceGroups }}
  {{- $object := default dict .object }}
  {{- range $object.value }}
    {{- if eq (toString $object.key) "namespace" }}
      {{- $namespaces = append $namespaces (toString .) }}
    {{- else }}
      {{- $pairs := ternary . (fromYaml (toString .)) (kindIs "map" .) }}
      {{- $annotations = concat $annotations (keys $pairs | sortAlpha) }}
    {{- end }}
  {{- end }}
{{- end -}}
!(request.namespace in ['kube-system', '{{ .Release.Namespace }}']) && (
  {{- with $namespaces }}request.namespace in {{ toJson . }} || {{ end }}
  {{- include "merapi.hasAnnotation" (uniq $annotations) }})
{{- end }}

{{/* How the API server calls a webhook. Takes the chart's context and the path. Others add the caBundle. */}}
{{- define "merapi.webhookClient" -}}
{{- $chart := index . 0 }}
{{- if $chart.Values.webhook.url -}}
url: {{ $chart.Values.webhook.url }}{{ index . 1 }}
{{- else -}}
service:
  name: {{ $chart.Release.Name }}-webhook
  namespace: {{ $chart.Release.Namespace }}
  path: {{ index . 1 }}
{{- end }}
{{- end }}
