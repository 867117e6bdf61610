# Three 8-GPU workers that must share a rack (tier 1), as Kubernetes' own Job with a PodGroup.
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  name: ranker
spec:
  queue: production
  minMember: 3
  networkTopology:
    mode: hard
    highestTierAllowed: 1
---
apiVersion: batch/v1
kind: Job
metadata:
  name: ranker
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    metadata:
      annotations:
        scheduling.k8s.io/group-name: ranker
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
