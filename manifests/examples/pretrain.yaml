# Six 8-GPU workers, more than a rack holds, that must share a spine (tier 2).
# If one is lost, all start again.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: pretrain
spec:
  queue: production
  networkTopology:
    mode: hard
    highestTierAllowed: 2
  maxRetry: 5
  policies:
    - events: [PodFailed, PodEvicted]
      action: RestartJob
  tasks:
    - name: worker
      replicas: 6
      template:
        spec:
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
