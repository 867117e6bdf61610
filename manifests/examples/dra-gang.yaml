# Four workers that each claim two GPUs with at least 80 GiB. All four start, or none holds a GPU.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: two-large-gpus
spec:
  spec:
    devices:
      requests:
        - name: gpus
          exactly:
            deviceClassName: gpu.merapi.io
            count: 2
            selectors:
              - cel:
                  expression: device.capacity['gpu.nvidia.com'].memory.compareTo(quantity('80Gi')) >= 0
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: finetune
spec:
  tasks:
    - name: worker
      replicas: 4
      template:
        spec:
          restartPolicy: Never
          resourceClaims:
            - name: gpus
              resourceClaimTemplateName: two-large-gpus
          containers:
            - name: trainer
              image: busybox:1.36.1
              command: [sleep, "86400"]
              resources:
                claims:
                  - name: gpus
