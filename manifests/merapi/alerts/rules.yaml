# A Prometheus rules file. The scheduler's job must be "merapi", and each daemon's "merapi-PROGRAM".
# Gauges are read with max, so that an alert stands through a change of leader.
groups:
  - name: merapi-scheduler
    rules:
      - alert: MerapiNoLeader
        expr: absent(merapi_leader == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of Merapi is planning.
          description: Running jobs go on, but none starts. Look at the scheduler's pods, their logs and their Lease.
      - alert: MerapiSeveralLeaders
        expr: sum by (namespace) (merapi_leader) > 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: '{{ $value }} replicas of Merapi are planning.'
          description: They may hand out the same room twice. Check that all use one Lease, and that none is scraped twice.
      - alert: MerapiTargetDown
        expr: up{job=~"merapi(-.+)?"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.job }} does not answer at {{ $labels.instance }}.'
          description: Its pod or its node may be down. The scheduler also fails a scrape while its engine is stuck.
      - alert: MerapiConfigurationInvalid
        expr: min by (namespace) (merapi_configuration_valid) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The scheduler configuration cannot be read.
          description: The last good one stays in use. The events of its ConfigMap say what is wrong.
      - alert: MerapiCertificateNotRenewed
        expr: min by (namespace) (merapi_certificate_current) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The extender cannot renew its certificate, or have the API server trust it.
          description: No Job is admitted once the old one has expired. The extender's log says what is refused.
      - alert: MerapiBindingsFail
        expr: sum by (namespace) (increase(volcano_schedule_attempts_total{job="merapi",result="error"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The API server keeps refusing bindings.
          description: A webhook or a policy may forbid them. The pods' events give its message.
      - alert: MerapiPlansRefused
        expr: |
          sum by (namespace) (increase(merapi_nominations_withdrawn_total[15m]))
            > 10 + sum by (namespace) (increase(volcano_schedule_attempts_total{job="merapi",result="scheduled"}[15m]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More plans are dropped than carried out.
          description: kube-scheduler may be down, or refuse the planned nodes. The PodGroups' conditions give its message.
  - name: merapi-queues
    rules:
      - alert: MerapiGangWaitsLong
        expr: max by (queue_name) (merapi_queue_longest_wait_seconds) > 24 * 3600
        for: 5m
        labels: {severity: info}
        annotations:
          summary: 'A gang of queue {{ $labels.queue_name }} has waited for {{ $value | humanizeDuration }}.'
          description: The Unschedulable condition of its PodGroup says why.
      - alert: MerapiGangBroken
        expr: max by (queue_name) (merapi_queue_broken_gangs) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: 'Gangs of queue {{ $labels.queue_name }} hold room without their minimum.'
          description: They have been neither repaired nor released. Look for PodGroups in the phase Unknown.
      - alert: MerapiEvictionsRefused
        expr: sum by (namespace) (increase(merapi_eviction_refusals_total[15m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Evictions keep being refused.
          description: The EvictionRefused events name the pod, and the budget or webhook that keeps it.
      - alert: MerapiMuchWorkLost
        # A day's loss, against a tenth of a day of the GPUs that the cluster has.
        expr: |
          sum(increase(merapi_lost_gpu_seconds_total[1d]))
            > 0.1 * 86400 * (
              (sum(max by (resource) (merapi_resource_allocatable{resource=~".+/gpu"})) or vector(0))
              + (sum(max by (resource) (merapi_resource_allocatable{resource="volcano.sh/vgpu-cores"})) / 100 or vector(0))
              > 0)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Evictions threw away over a tenth of a day's GPU time.
          description: The scheduler's dashboard shows on which grounds. Cooldowns and guarantees protect running jobs.
      - alert: MerapiGpusFragmented
        expr: |
          max by (resource) (merapi_resource_fragmented{resource=~".+/gpu"})
            > 0.25 * max by (resource) (merapi_resource_allocatable{resource=~".+/gpu"})
          and on () sum(merapi_queue_waiting_gangs{cause="no_room"}) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: 'Gangs wait for room, while {{ $value }} {{ $labels.resource }} are free on partly used nodes.'
          description: Small jobs may be spread over many nodes, or have used up those nodes' CPU or memory.
  - name: merapi-nodes
    rules:
      - alert: MerapiCardFailed
        expr: |
          max by (node, deviceuuid) (merapi_vgpu_card_failed) == 1
          or max by (node, uuid) (merapi_dra_card_failed) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Card {{ $labels.deviceuuid }}{{ $labels.uuid }} of node {{ $labels.node }} has failed.'
          description: It takes no new pods. The node's events name the fault.
      - alert: MerapiNodeOffersNoCards
        expr: max by (node, need) (merapi_vgpu_missing or merapi_dra_missing) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: 'Node {{ $labels.node }} offers no card, for want of {{ $labels.need }}.'
          description: The node's events say more. If it has no GPUs, keep the daemon off it with a nodeSelector.
      - alert: MerapiNumaReportStale
        expr: max by (node) (merapi_numa_agent_current) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'The Numatopology of node {{ $labels.node }} is out of date.'
          description: Its kubelet may refuse pods that are sent there. The agent's log says why.
      - alert: MerapiColocationStalled
        expr: max by (node) (merapi_colocation_current) == 0 or max by (node) (merapi_colocation_configuration_valid) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: 'The colocation agent of node {{ $labels.node }} fails, or refuses its configuration.'
          description: Its log and the node's events say why.
      - alert: MerapiLoadUnknown
        expr: max(merapi_unmeasured_nodes) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The load of some nodes is not known, so their requests stand in for it.
          description: The events of the scheduler's ConfigMap name the nodes and the cause.
      - alert: MerapiDiscoverySourceFails
        expr: max by (source) (merapi_discovery_source_healthy) == 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: 'Topology discovery cannot use its source {{ $labels.source }}.'
          description: The HyperNodes stay as they were. The controller's log says why.
      - alert: MerapiMemberNotReady
        expr: max by (member) (merapi_member_ready) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Member {{ $labels.member }} takes no jobs from the hub.'
          description: vcctl member list says why.
