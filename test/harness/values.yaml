# The chart's values in every sandbox. The daemons' NVML is the simulated one, which needs its cards.
vgpu: &daemon
  enabled: true
  nodeSelector:
    kubernetes.io/hostname: worker
  extraVolumes:
    - name: simulated-gpus
      hostPath: {path: /run/simulated-gpus, type: Directory}
  extraVolumeMounts:
    - {name: simulated-gpus, mountPath: /run/simulated-gpus}
mig: &cutter
  <<: *daemon
  extraArgs: [--procfs-directory=/run/simulated-gpus/proc]
dra: *cutter
