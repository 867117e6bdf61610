# A report at 02:30 New York time. On the night that has no 02:30, it runs at 03:00.
apiVersion: batch.volcano.sh/v1alpha1
kind: CronJob
metadata:
  name: nightly
spec:
  schedule: "30 2 * * *"
  timeZone: America/New_York
  # A report that still runs a day later makes way for the new one.
  concurrencyPolicy: Replace
  successfulJobsHistoryLimit: 7
  jobTemplate:
    spec:
      tasks:
        - name: report
          replicas: 1
          template:
            spec:
              restartPolicy: Never
              containers:
                - name: main
                  image: busybox:1.36.1
                  command: [date]
                  resources:
                    requests:
                      cpu: 100m
