# Three 8-GPU workers that must share a rack (tier 1), from the other queue. It expects to run for two hours.
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  name: vision
  annotations:
    merapi.io/running-estimate: 2h
spec:
  queue: research
  minMember: 3
  networkTopology:
    mode: hard
    highestTierAllowed: 1
---
apiVersion: batch/v1
kind: Job
metadata:
  name: vision
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    metadata:
      annotations:
        scheduling.k8s.io/group-name: vision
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
