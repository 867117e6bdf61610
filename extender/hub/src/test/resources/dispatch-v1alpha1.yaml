# Every field of the first format, which later releases must still read.
apiVersion: merapi.io/v1alpha1
kind: Dispatch
metadata: {name: hyperjob-llm, namespace: lab}
spec:
  workloadUid: 5f0c
  queue: research
  attempts: 2
  parts:
    - name: llm-trainer-0
      replicatedJob: trainer
      replicas: {worker: 3}
      charges: {worker: {cpu: 8000, nvidia.com/gpu: 4, pods: 1}}
      stage: Started
      since: "2027-01-01T08:00:00Z"
      member: east
      attempt: 2
      queued: true
      stoppedIn: Aborted
      resumedBy: 91aa
