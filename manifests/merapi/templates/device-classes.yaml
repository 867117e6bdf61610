{{- if (.Values.dra).enabled }}
{{- $ours := "device.driver == 'gpu.merapi.io'" }}
{{- $classes := list (list "gpu" "merapi.io" $ours) (list "mig" "merapi.io" $ours) (list "vgpu" "merapi.io" $ours) }}
{{- if .Values.dra.nvidiaClasses }}
{{- $either := "device.driver in ['gpu.merapi.io', 'gpu.nvidia.com']" }}
{{- $classes = concat $classes (list (list "gpu" "nvidia.com" $either) (list "mig" "nvidia.com" $either)) }}
{{- end }}
{{- range $classes }}
{{- $type := index . 0 }}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata:
  name: {{ $type }}.{{ index . 1 }}
  labels: {{- include "merapi.labels" $ | nindent 4 }}
spec:
  selectors:
    - cel:
        expression: {{ index . 2 }} && device.attributes['gpu.nvidia.com'].type == '{{ $type }}'
{{- end }}
{{- end }}
