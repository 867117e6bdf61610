# Three 8-GPU workers that must share a rack (tier 1), from the other queue. It expects to run for two hours.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: vision
spec:
  queue: research
  runningEstimate: 2h
  networkTopology:
    mode: hard
    highestTierAllowed: 1
  tasks:
    - name: worker
      replicas: 3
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
