# Pods whose spec.schedulerName is one of these are Merapi's.
schedulerNames:
  - volcano

# Volcano's scheduler configuration. The extender reloads it when the ConfigMap changes.
schedulerConf: |
  actions: "enqueue, allocate, preempt, reclaim, backfill"
  tiers:
    - plugins:
        - name: priority
        - name: gang
        - name: conformance
    - plugins:
        - name: drf
        - name: predicates
        - name: proportion
        - name: binpack
        - name: nodeorder
          arguments: # These three would work against packing.
            leastrequested.weight: 0
            balancedresource.weight: 0
            imagelocality.weight: 0
        - name: task-topology
          arguments:
            task-topology.weight: 10
        - name: network-topology-aware
  eviction:
    mode: "on" # or dry-run, or "off"

extender:
  # No image is published yet. Name one of your own whose entry point is the extender.
  image: merapi/extender:0.1.0
  # The loopback port on which kube-scheduler calls the extender.
  port: 8888
  extraArgs: []
  resources:
    requests:
      cpu: 500m
      memory: 1Gi

kubeScheduler:
  # Keep its minor version at that of the cluster.
  image: registry.k8s.io/kube-scheduler:v1.34.3
  # A gang's members are handled at once, so the usual 50 requests a second would stall a large one.
  clientConnection:
    qps: 2000
    burst: 4000
  # Resources that pods ask for but no node advertises.
  ignoredResources:
    - volcano.sh/vgpu-memory-percentage
  resources:
    requests:
      cpu: 500m
      memory: 512Mi

webhook:
  # Where the API server calls the extender, as https://HOST:PORT. Empty: through the Service.
  url: ""
  timeoutSeconds: 3

imagePullSecrets: []
nodeSelector: {}
tolerations: []
priorityClassName: system-cluster-critical
