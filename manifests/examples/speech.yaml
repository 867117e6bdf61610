# Four 8-GPU workers that must share a rack. After pretrain, ranker and vision four nodes are free,
# but not in one rack, so this waits, and the rack that will be free first is reserved for it.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: speech
spec:
  queue: research
  networkTopology:
    mode: hard
    highestTierAllowed: 1
  tasks:
    - name: worker
      replicas: 4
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
