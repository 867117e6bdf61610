# Two model servers, each in a MIG instance of its own. On an H100 with 80 GB, that is a 2g.20gb.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: isolated
spec:
  replicas: 2
  selector:
    matchLabels:
      app: isolated
  template:
    metadata:
      labels:
        app: isolated
      annotations:
        volcano.sh/vgpu-mode: mig
    spec:
      schedulerName: volcano
      containers:
        - name: server
          image: busybox:1.36.1
          command: [sleep, "86400"]
          resources:
            limits:
              volcano.sh/vgpu-number: 1
              volcano.sh/vgpu-memory: 16384
              volcano.sh/vgpu-cores: 25
