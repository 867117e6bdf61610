{{- if .Values.vgpu.enabled }}
{{ include "merapi.devicePluginAccount" (dict "chart" . "program" "device-plugin-vgpu" "daemon" "the vGPU daemon") }}
{{- end }}
