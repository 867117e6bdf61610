{{- if (.Values.dra).enabled }}
{{- $dra := .Values.dra }}
{{- $args := list
  (print "--kubelet-directory=" $dra.kubeletDirectory)
  (print "--shared-cards=" $dra.sharedCards)
  (print "--shares-per-card=" $dra.sharesPerCard) }}
{{- /* It tells the kubelet where its socket is, so the kubelet's folder has the host's path. */}}
{{ include "merapi.gpuDaemonSet" (dict "chart" . "mode" "dra" "program" "dra-driver" "args" $args
  "kubeletPath" $dra.kubeletDirectory "kubeletFolders" (list "plugins_registry" "plugins")) }}
{{- end }}
