# The chart's values in every sandbox. The daemon's NVML is the simulated one, which needs its cards.
vgpu:
  enabled: true
  nodeSelector:
    kubernetes.io/hostname: worker
  extraVolumes:
    - name: simulated-gpus
      hostPath: {path: /run/simulated-gpus, type: Directory}
  extraVolumeMounts:
    - {name: simulated-gpus, mountPath: /run/simulated-gpus}
