# Four 8-GPU workers that must share a rack. After pretrain, ranker and vision four nodes are free,
# but not in one rack, so this waits, and the rack that will be free first is reserved for it.
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  name: speech
spec:
  queue: research
  minMember: 4
  networkTopology:
    mode: hard
    highestTierAllowed: 1
---
apiVersion: batch/v1
kind: Job
metadata:
  name: speech
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    metadata:
      annotations:
        scheduling.k8s.io/group-name: speech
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
