{{- if (.Values.mig).enabled }}
{{ include "merapi.devicePlugin" (dict "chart" . "mode" "mig" "args" list) }}
{{- end }}
