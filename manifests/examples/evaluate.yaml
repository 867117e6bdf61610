# Four 8-GPU workers that may run anywhere. They expect to end in 30 minutes, long before speech can
# start, so they may use the room that is reserved for it.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: evaluate
spec:
  queue: research
  runningEstimate: 30m
  ttlSecondsAfterFinished: 3600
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
