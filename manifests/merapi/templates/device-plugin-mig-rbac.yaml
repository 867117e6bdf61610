{{- if (.Values.mig).enabled }}
{{ include "merapi.gpuDaemonAccount" (dict "chart" . "program" "device-plugin-mig" "daemon" "the MIG daemon"
  "rules" (include "merapi.devicePluginRules" .)) }}
{{- end }}
