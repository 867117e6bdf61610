{{/* As JSON, the given labels over the chart's own. Takes the chart's context and those labels, or nil. */}}
{{- define "merapi.labelsWith" -}}
{{ mergeOverwrite (include "merapi.labels" (index . 0) | fromYaml) (default dict (index . 1)) | toJson }}
{{- end }}
