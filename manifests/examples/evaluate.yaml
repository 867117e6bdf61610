# Four 8-GPU workers that may run anywhere. They expect to end in 30 minutes, long before speech can
# start, so they may use the room that is reserved for it.
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata:
  name: evaluate
  annotations:
    merapi.io/running-estimate: 30m
spec:
  queue: research
  minMember: 4
---
apiVersion: batch/v1
kind: Job
metadata:
  name: evaluate
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    metadata:
      annotations:
        scheduling.k8s.io/group-name: evaluate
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
