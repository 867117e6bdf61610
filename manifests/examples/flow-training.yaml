# Trains and evaluates until at most one test in four fails, for up to three rounds. Then it
# publishes the model, or reports that it could not.
apiVersion: flow.volcano.sh/v1alpha1
kind: JobTemplate
metadata:
  name: train
spec:
  tasks:
    - name: main
      replicas: 1
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: busybox:1.36.1
              command: [sh, -c, 'echo round $MERAPI_FLOW_ROUND at rate $RATE']
              resources:
                requests:
                  cpu: 100m
---
apiVersion: flow.volcano.sh/v1alpha1
kind: JobTemplate
metadata:
  name: evaluate
spec:
  tasks:
    - name: main
      replicas: 4
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: busybox:1.36.1
              command: [sh, -c, 'test $MERAPI_FLOW_ROUND -ge 2']
              resources:
                requests:
                  cpu: 100m
---
apiVersion: flow.volcano.sh/v1alpha1
kind: JobTemplate
metadata:
  name: publish
spec:
  tasks:
    - name: main
      replicas: 1
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: busybox:1.36.1
              command: [sh, -c, 'echo published']
              resources:
                requests:
                  cpu: 100m
---
apiVersion: flow.volcano.sh/v1alpha1
kind: JobTemplate
metadata:
  name: report
spec:
  tasks:
    - name: main
      replicas: 1
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: main
              image: busybox:1.36.1
              command: [sh, -c, 'echo not good enough']
              resources:
                requests:
                  cpu: 100m
---
apiVersion: flow.volcano.sh/v1alpha1
kind: JobFlow
metadata:
  name: model
  annotations:
    merapi.io/loops: |
      - steps: [train, evaluate]
        maxRounds: 3
        until: {step: evaluate, failedAtMost: 25%}
    merapi.io/branches: |
      - if: {step: evaluate, failedAtMost: 25%}
        then: [publish]
        else: [report]
spec:
  flows:
    - name: train
      patch:
        jobSpec:
          ttlSecondsAfterFinished: 0
          tasks:
            - name: main
              template:
                spec:
                  containers:
                    - name: main
                      env:
                        - {name: RATE, value: "0.01"}
    - name: evaluate
      dependsOn:
        targets: [train]
    - name: publish
    - name: report
