# Pods whose spec.schedulerName is one of these are Merapi's.
schedulerNames:
  - volcano

# Binds pods without kube-scheduler. See docs/direct-lane.md.
directLane:
  enabled: true
  # Empty: agent-scheduler beside volcano, or else the first name above with "-direct".
  schedulerName: ""
  # Has the webhook send all of Merapi's pods that allow it down this lane.
  byDefault: false

# Keeps batch and latency-sensitive work to their own nodes. All reloads live. See docs/sharding.md.
sharding:
  # Volcano's sharding.yaml, by which the NodeShards are written. Empty: you write them.
  conf: ""
  batch:
    mode: none # or soft, or hard
    # Of its NodeShard. Empty: the scheduler's name.
    name: ""
  # The pods that name the direct lane's scheduler.
  agent:
    mode: none
    name: ""
    # Volcano's agent-scheduler.conf, for their own scores. Empty: those of schedulerConf.
    schedulerConf: ""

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
          arguments:
            binpack.stranding: true
        - name: nodeorder
          arguments: # These three would work against packing.
            leastrequested.weight: 0
            balancedresource.weight: 0
            imagelocality.weight: 0
        - name: task-topology
          arguments:
            task-topology.weight: 10
        - name: network-topology-aware
        - name: numa-aware
  configurations:
    - name: backfill
      arguments:
        headStart: 12h
  eviction:
    mode: "on" # or dry-run, or "off"

# Pods of the scheduler. All answer webhooks, and one plans.
replicas: 2

extender:
  # No image is published. "make images" builds this one.
  image: merapi/extender:0.1.0
  # The loopback port on which kube-scheduler calls the extender.
  port: 8888
  extraArgs: []
  resources:
    requests:
      cpu: 500m
      memory: 1Gi

kubeScheduler:
  # Off, the pods have none, and yours must be attached.
  enabled: true
  # Its tag is the cluster's version, as of the last install or upgrade.
  repository: registry.k8s.io/kube-scheduler
  # A whole name, in place of that.
  image: ""
  # A gang's members are handled at once, so the usual 50 requests a second would stall a large one.
  clientConnection:
    qps: 2000
    burst: 4000
  # Resources that pods ask for but no node advertises.
  ignoredResources:
    - volcano.sh/vgpu-memory-percentage
  # Give it the cluster's gates for DRA, such as DRAPartitionableDevices: true.
  featureGates: {}
  resources:
    requests:
      cpu: 500m
      memory: 512Mi

# The dashboard, and the read API behind vcctl explain, top, topology and usage. See docs/dashboard.md.
dashboard:
  enabled: true
  # Where vcctl calls an extender that runs on the API server's own host. Empty: through its proxy.
  url: ""

# Lets a kube-scheduler that you already run call the extender. See docs/attaching.md.
attach:
  enabled: false
  # A Secret of yours: tls.crt and tls.key to show, and the ca.crt that signs for that kube-scheduler alone.
  tlsSecret: ""
  # Further fields for the spec of the Service RELEASE-extender, such as clusterIP.
  service: {}

workloads:
  # Run Volcano's Jobs, CronJobs and JobFlows. Turn it off where Volcano's own controllers do.
  enabled: true

# Sends Jobs and HyperJobs to other clusters, and plans no pods here. See docs/multi-cluster.md.
hub:
  enabled: false
  # Leaves the members to Karmada, and releases its ResourceBindings in queue order. See docs/karmada.md.
  karmada: false
  # Of the Secrets and ClusterProfiles that register members. It must exist. Empty: the release's.
  membersNamespace: ""
  # For a member to bind a gang, before that is sent elsewhere.
  startTimeout: 2m
  # For an unreachable member, before its parts start elsewhere.
  memberTimeout: 10m
  # For some member to have room, before a job is sent to wait in one.
  reserveAfter: 10m

# Makes the account RELEASE-hub and its token, for a hub to use this cluster.
member:
  enabled: false

webhook:
  # Where the API server calls the extender, as https://HOST:PORT. Empty: through the Service.
  url: ""
  # For the webhook that gates pods.
  timeoutSeconds: 3
  # Of the certificate that the extender makes. It is renewed halfway. See docs/certificates.md.
  certificateLifetime: 2160h
  certManager:
    # Has cert-manager issue the webhooks' certificate instead.
    enabled: false
    # An issuer of yours, such as {kind: ClusterIssuer, name: internal}. Empty: one is made.
    issuerRef: {}

# Volcano's defaults and refusals, each of which can be turned off. See docs/admission.md.
admission:
  mutate:
    jobs: true
    queues: true
    podgroups: false # A namespace's queue in place of "default".
  validate:
    jobs: true
    cronjobs: true
    hyperjobs: true
    jobflows: true
    jobtemplates: true
    queues: true
    podgroups: true
    hypernodes: true
    pods: false
  timeoutSeconds: 10
  # Volcano's admission configuration. The extender reloads it when the ConfigMap changes.
  conf: |
    resourceGroups: []

# See docs/security.md.
tenants:
  # Adds the viewer and editor roles to the cluster's view, edit and admin.
  aggregateRoles: false
  # Refuses pods with GPUs or ResourceClaims that name a node, or another scheduler than Merapi's.
  refuseGpuBypass:
    enabled: false
    exemptNamespaces: [kube-system]

# See docs/monitoring.md. The first two need the Prometheus Operator's CRDs.
monitoring:
  serviceMonitor:
    enabled: false
    labels: {}
  alerts:
    enabled: false
    labels: {}
  # As ConfigMaps, for Grafana's sidecar.
  dashboards:
    enabled: false
    labels:
      grafana_dashboard: "1"

# A node's label merapi.io/gpu-mode chooses one of the next three daemons: vgpu, mig or dra.

# The daemon that shares GPUs, also on nodes without that label. See docs/gpu-nodes.md.
vgpu:
  enabled: false
  image: merapi/device-plugin-vgpu:0.1.0
  # Select the nodes whose cards are to be shared.
  nodeSelector: {}
  tolerations:
    - operator: Exists
  priorityClassName: system-node-critical
  resources:
    requests:
      cpu: 100m
      memory: 160Mi
    limits:
      memory: 320Mi
  # Volcano's ConfigMaps, as NAMESPACE/NAME. They need not exist. The MIG daemon reads them too.
  deviceConfigMap: kube-system/volcano-vgpu-device-config
  nodeConfigMap: kube-system/volcano-vgpu-node-config
  # How containers get the driver: "cdi" copies from the toolkit's CDI spec, and "runtime" needs
  # pods to run under nvidia-container-runtime.
  driverInjection: cdi
  limiter: merapi # or hami-core, or none
  # Lets a container that sets CUDA_DISABLE_CONTROL=true run without the limiter.
  allowDisableControl: false
  # Users who may write grants beside the extender, such as Volcano's scheduler during a move.
  grantWriters: []
  # Paths on the nodes. An empty driverRoot is searched for.
  driverRoot: ""
  hamiCoreLibrary: /usr/local/vgpu/libvgpu.so
  kubeletDirectory: /var/lib/kubelet
  cdiDirectory: /var/run/cdi # For all three daemons.
  stateDirectory: /var/lib/merapi/vgpu
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

# The daemon that cuts MIG instances on demand. See docs/mig-nodes.md.
mig:
  enabled: false
  image: merapi/device-plugin-mig:0.1.0
  # On the nodes, the record of the instances that this daemon or the DRA driver has cut.
  cardsDirectory: /var/lib/merapi/cards
  # The rest are as for vgpu.
  nodeSelector: {}
  tolerations:
    - operator: Exists
  priorityClassName: system-node-critical
  resources:
    requests: {cpu: 100m, memory: 160Mi}
    limits: {memory: 320Mi}
  driverInjection: cdi
  driverRoot: ""
  kubeletDirectory: /var/lib/kubelet
  stateDirectory: /var/lib/merapi/mig
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

# The driver for Dynamic Resource Allocation. See docs/dra-driver.md.
dra:
  enabled: false
  image: merapi/dra-driver:0.1.0
  # Also make the DeviceClasses gpu.nvidia.com and mig.nvidia.com. Turn it off where NVIDIA's chart does.
  nvidiaClasses: true
  # The cards that are offered in shares: none, all, or indexes and UUIDs with commas between.
  # A node's annotation merapi.io/shared-cards overrides it.
  sharedCards: none
  sharesPerCard: 10
  # The rest are as for vgpu.
  nodeSelector: {}
  tolerations:
    - operator: Exists
  priorityClassName: system-node-critical
  resources:
    requests: {cpu: 100m, memory: 160Mi}
    limits: {memory: 320Mi}
  driverRoot: ""
  kubeletDirectory: /var/lib/kubelet
  stateDirectory: /var/lib/merapi/dra
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

# Finds the network's tree, and publishes it as HyperNodes. See docs/discovery.md.
discovery:
  enabled: false
  image: merapi/topology-discovery:0.1.0
  # Volcano's controller configuration. It is reloaded when the ConfigMap changes.
  conf: |
    networkTopologyDiscovery: []
  controller:
    # Lets it run its host's ibnetdiscover. It is then privileged; select a node on the fabric.
    ibnetdiscover: false
    nodeSelector: {}
    tolerations: []
    priorityClassName: ""
    resources:
      requests: {cpu: 100m, memory: 160Mi}
      limits: {memory: 320Mi}
    extraArgs: []
    extraVolumes: []
    extraVolumeMounts: []
  # A pod on each node, if either of the first two is on.
  nodes:
    lldp: false # For the source roce. The nodes must run lldpd.
    nvlink: false # For the source nvlink. It is then privileged.
    nodeSelector: {}
    tolerations:
      - operator: Exists
    priorityClassName: ""
    resources:
      requests: {cpu: 20m, memory: 160Mi}
      limits: {memory: 320Mi}
    extraArgs: []
    extraVolumes: []
    extraVolumeMounts: []

# Publishes each node's NUMA layout as a Numatopology. See docs/numa-agent.md.
numaAgent:
  enabled: false
  image: merapi/numa-agent:0.1.0
  nodeSelector: {}
  tolerations:
    - operator: Exists
  priorityClassName: system-node-critical
  resources:
    requests: {cpu: 20m, memory: 160Mi}
    limits: {memory: 320Mi}
  kubeletDirectory: /var/lib/kubelet
  # Folders in kubeletDirectory that hold secrets, and are hidden from the agent. They must exist.
  hiddenFolders: [pods, pki]
  # Folders on the nodes that hold the kubelet's --config and --config-dir, if kubeletDirectory does not.
  configPaths: []
  extraArgs: []

# Lends each node's spare capacity to batch pods, and protects its services. See docs/colocation.md.
colocation:
  enabled: false
  image: merapi/colocation-agent:0.1.0
  # Volcano's colocation-config, as YAML. null: you keep the ConfigMap yourself.
  configuration:
    globalConfig:
      cpuQosConfig: {enable: true}
      memoryQosConfig: {enable: true}
  # The same as JSON text, which takes its place.
  configurationJson: ""
  # Gives the agent the host's process IDs and three capabilities, which networkQosConfig needs.
  bandwidth: false
  # Where SELinux is enforced, such as {type: spc_t}.
  seLinuxOptions: {}
  nodeSelector: {}
  tolerations:
    - operator: Exists
  priorityClassName: system-node-critical
  resources:
    requests: {cpu: 50m, memory: 160Mi}
    limits: {memory: 320Mi}
  extraArgs: []

imagePullSecrets: []
nodeSelector: {}
tolerations: []
priorityClassName: system-cluster-critical
# For the scheduler's pods, such as {type: container_t}. Empty leaves it to the runtime.
seLinuxOptions: {}
