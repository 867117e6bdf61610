# Sums the ranks of three pods with torch.distributed, which finds its settings in the plugin's variables.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: torch
spec:
  plugins:
    pytorch: [--wait-master-enabled=true] # Admission adds svc.
  policies:
    - event: PodFailed
      action: RestartJob
  tasks:
    - name: master
      replicas: 1
      template: &trainer
        spec:
          restartPolicy: Never
          containers:
            - name: trainer
              image: pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime
              command: [python3, -c]
              args:
                - |
                  import torch, torch.distributed as world
                  world.init_process_group("gloo")
                  total = torch.tensor([world.get_rank() + 1])
                  world.all_reduce(total)
                  print("sum", total.item())
                  world.destroy_process_group()
              resources:
                requests: {cpu: 100m, memory: 512Mi}
    - name: worker
      replicas: 2
      template: *trainer
