{{- if .Values.vgpu.enabled }}
{{ include "merapi.gpuDaemonAccount" (dict "chart" . "program" "device-plugin-vgpu" "daemon" "the vGPU daemon"
  "rules" (include "merapi.devicePluginRules" .)) }}
{{- end }}
