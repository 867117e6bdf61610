# The client starts as soon as the server answers, and does not wait for it to complete.
apiVersion: flow.volcano.sh/v1alpha1
kind: JobTemplate
metadata:
  name: server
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
              command: [sh, -c, 'sleep 5; echo ok > /tmp/ready; busybox httpd -p 8080 -h /tmp; sleep 60']
              resources:
                requests:
                  cpu: 100m
---
apiVersion: flow.volcano.sh/v1alpha1
kind: JobTemplate
metadata:
  name: client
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
              command: [sh, -c, 'echo the server is ready']
              resources:
                requests:
                  cpu: 100m
---
apiVersion: flow.volcano.sh/v1alpha1
kind: JobFlow
metadata:
  name: serving
spec:
  flows:
    - name: server
    - name: client
      dependsOn:
        targets: [server]
        probe:
          httpGetList:
            - {taskName: main, port: 8080, path: /ready}
