# Seven independent 8-GPU trials. It needs only one, so the others are the first to be reclaimed.
# An evicted trial is made again, and one that has succeeded is not.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: sweep
spec:
  queue: production
  tasks:
    - name: worker
      replicas: 7
      minAvailable: 1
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
