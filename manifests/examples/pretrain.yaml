# Six 8-GPU workers, more than a rack holds, that must share a spine (tier 2).
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  name: pretrain
spec:
  queue: production
  minMember: 6
  networkTopology:
    mode: hard
    highestTierAllowed: 2
---
apiVersion: batch/v1
kind: Job
metadata:
  name: pretrain
spec:
  completionMode: Indexed
  completions: 6
  parallelism: 6
  template:
    metadata:
      annotations:
        scheduling.k8s.io/group-name: pretrain
    spec:
      schedulerName: volcano
      restartPolicy: Never
      containers:
        - name: trainer
          image: busybox:1.36.1
          command: [sleep, "86400"]
          resources:
            limits:
              cpu: 32
              memory: 256Gi
              nvidia.com/gpu: 8
