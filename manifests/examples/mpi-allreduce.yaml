# Sums the ranks of three pods with Open MPI. See the result with: kubectl logs allreduce-master-0
# It installs its programs at each start. A real job would have them in its image.
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: allreduce
spec:
  plugins:
    mpi: [] # Admission adds svc and ssh.
  tasks:
    - name: master
      replicas: 1
      policies:
        - event: TaskCompleted
          action: CompleteJob
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: mpi
              image: debian:12
              command: [sh, -ec]
              args:
                - |
                  command -v mpirun >/dev/null || { apt-get update && apt-get install -y openssh-client python3-mpi4py; }
                  for host in $(cat /etc/volcano/worker.host); do
                    until ssh -q -o ConnectTimeout=5 "$host" true; do sleep 1; done
                  done
                  mpirun --allow-run-as-root --bind-to none --host "localhost,$MPI_HOST" python3 -c '
                  from mpi4py import MPI
                  world = MPI.COMM_WORLD
                  total, hosts = world.allreduce(world.rank + 1), world.gather(MPI.Get_processor_name())
                  if world.rank == 0:
                      print("sum", total, "from", *hosts)'
              resources:
                requests: {cpu: 100m, memory: 256Mi}
    - name: worker
      replicas: 2
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: mpi
              image: debian:12
              command: [sh, -ec]
              args:
                - |
                  command -v mpirun >/dev/null || { apt-get update && apt-get install -y openssh-server python3-mpi4py; }
                  ssh-keygen -A
                  mkdir -p /run/sshd
                  exec /usr/sbin/sshd -D -e
              resources:
                requests: {cpu: 100m, memory: 256Mi}
