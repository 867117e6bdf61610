# For a hub: 192 GPUs in as few clusters as have room, numbered as one PyTorch job.
apiVersion: training.volcano.sh/v1alpha1
kind: HyperJob
metadata:
  name: llm
spec:
  maxDomains: 2
  plugins:
    # A name that your network between the clusters resolves.
    pytorch: ["--master-addr={pod}.{job}.{namespace}.svc.{cluster}.example"]
  replicatedJobs:
    - name: trainer
      splitPolicy: {mode: auto, accelerators: 192, acceleratorType: nvidia.com/gpu}
      templateSpec:
        policies:
          - {event: PodFailed, action: RestartJob}
        tasks:
          - name: worker
            replicas: 1
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: trainer
                    image: pytorch/pytorch:latest
                    command: [sh, -c, 'torchrun --nnodes="$WORLD_SIZE" --node-rank="$RANK" --master-addr="$MASTER_ADDR" --master-port="$MASTER_PORT" --nproc-per-node=8 train.py']
                    resources:
                      limits: {nvidia.com/gpu: 8}
