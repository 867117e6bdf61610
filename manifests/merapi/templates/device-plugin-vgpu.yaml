{{- if .Values.vgpu.enabled }}
{{- $vgpu := .Values.vgpu }}
{{- $args := list (print "--limiter=" $vgpu.limiter) }}
{{- if eq $vgpu.limiter "hami-core" }}
{{- $args = append $args (print "--limiter-library=" $vgpu.hamiCoreLibrary) }}
{{- end }}
{{- if $vgpu.allowDisableControl }}
{{- $args = append $args "--allow-disable-control" }}
{{- end }}
{{ include "merapi.devicePlugin" (dict "chart" . "mode" "vgpu" "args" $args) }}
{{- end }}
