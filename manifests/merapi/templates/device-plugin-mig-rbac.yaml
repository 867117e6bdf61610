{{- if (.Values.mig).enabled }}
{{ include "merapi.devicePluginAccount" (dict "chart" . "program" "device-plugin-mig" "daemon" "the MIG daemon") }}
{{- end }}
