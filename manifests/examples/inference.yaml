# Three model servers that share one card: each gets 20 GiB of its memory and 30% of its time.
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  name: inference
spec:
  queue: production
  minMember: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inference
spec:
  replicas: 3
  selector:
    matchLabels:
      app: inference
  template:
    metadata:
      labels:
        app: inference
      annotations:
        scheduling.k8s.io/group-name: inference
    spec:
      schedulerName: volcano
      containers:
        - name: server
          image: busybox:1.36.1
          command: [sleep, "86400"]
          resources:
            limits:
              volcano.sh/vgpu-number: 1
              volcano.sh/vgpu-memory: 20480
              volcano.sh/vgpu-cores: 30
