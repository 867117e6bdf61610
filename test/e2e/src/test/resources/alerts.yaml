# Cases for "promtool test rules". Each check lists all that fire at its time.
rule_files: [../../../../../manifests/merapi/alerts/rules.yaml]
evaluation_interval: 1m
tests:
  - name: a busy, healthy cluster whose leader changes
    interval: 1m
    input_series:
      - {series: 'merapi_leader{instance="a"}', values: 1x30 0x90}
      - {series: 'merapi_leader{instance="b"}', values: 0x31 1x89}
      - {series: 'up{job="merapi",instance="a"}', values: 1x30 0x3 1x90}
      - {series: 'up{job="merapish"}', values: 0x120}
      - {series: merapi_configuration_valid, values: 1x120}
      - {series: merapi_certificate_current, values: 1x40 0x2 1x80}
      - {series: 'volcano_schedule_attempts_total{job="merapi",result="error"}', values: 0x20 1x100}
      - {series: 'volcano_schedule_attempts_total{job="merapi",result="scheduled"}', values: 0+50x120}
      - {series: merapi_nominations_withdrawn_total, values: 0+5x120}
      - {series: 'merapi_queue_longest_wait_seconds{queue_name="team"}', values: 0+60x120}
      - {series: 'merapi_queue_broken_gangs{queue_name="team"}', values: 0x20 1x15 0x90}
      - {series: merapi_eviction_refusals_total, values: 0x20 1x100}
      - {series: merapi_lost_gpu_seconds_total, values: 0+1500x120} # More than either kind of GPU alone allows.
      - {series: 'merapi_resource_allocatable{resource="nvidia.com/gpu"}', values: 16x120}
      - {series: 'merapi_resource_allocatable{resource="volcano.sh/vgpu-cores"}', values: 1600x120}
      - {series: 'merapi_resource_fragmented{resource="nvidia.com/gpu"}', values: 6x120}
      - {series: 'merapi_queue_waiting_gangs{cause="no_room"}', values: 0x120}
      - {series: 'merapi_queue_waiting_gangs{cause="queue_limit"}', values: 9x120}
      - {series: 'merapi_vgpu_card_failed{node="one",deviceuuid="GPU-0"}', values: 0x120}
      - {series: 'merapi_vgpu_missing{node="one",need="driver"}', values: 1x10 0x110}
      - {series: 'merapi_numa_agent_current{node="one"}', values: 1x120}
      - {series: 'merapi_colocation_current{node="one"}', values: 1x120}
      - {series: merapi_unmeasured_nodes, values: 1x10 0x110}
      - {series: 'merapi_discovery_source_healthy{source="ufm"}', values: 1x120}
      - {series: 'merapi_member_ready{member="east"}', values: 1x10 0x2 1x108}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[2h])', eval_time: 2h, exp_samples: []}

  - name: the lease is lost by both replicas, then both are gone, then both plan
    interval: 1m
    input_series:
      - {series: 'merapi_leader{instance="a"}', values: 1x4 0x4 stale _x19 1x10}
      - {series: 'merapi_leader{instance="b"}', values: 0x9 stale _x19 1x10}
      - {series: 'up{job="merapi",instance="a"}', values: 1x9 0x19 1x10}
      - {series: 'up{job="merapi-dra-driver",instance="c"}', values: 1x9 0x19 1x10}
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 8m
        exp_samples:
          - {labels: '{alertname="MerapiNoLeader"}', value: 1}
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="MerapiNoLeader"}', value: 1}
          - {labels: '{alertname="MerapiTargetDown"}', value: 2}
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="MerapiSeveralLeaders"}', value: 1}

  - name: the scheduler's troubles stand through a change of leader
    interval: 1m
    input_series:
      - {series: 'merapi_leader{instance="a"}', values: 1x67 0x10}
      - {series: 'merapi_leader{instance="b"}', values: 0x67 1x10}
      - {series: 'merapi_configuration_valid{instance="a"}', values: 0x80}
      - {series: 'merapi_configuration_valid{instance="b"}', values: 0x80}
      - {series: merapi_certificate_current, values: 0x80}
      - {series: 'volcano_schedule_attempts_total{job="merapi",result="error"}', values: 0+1x80}
      - {series: 'volcano_schedule_attempts_total{job="merapi",result="scheduled"}', values: 0+1x80}
      - {series: merapi_nominations_withdrawn_total, values: 0+8x80}
      - {series: 'merapi_queue_longest_wait_seconds{instance="a",queue_name="team"}', values: 86400+60x67 stale}
      - {series: 'merapi_queue_longest_wait_seconds{instance="b",queue_name="team"}', values: _x68 90480+60x10}
      - {series: 'merapi_queue_broken_gangs{instance="a",queue_name="team"}', values: 1x67 stale}
      - {series: 'merapi_queue_broken_gangs{instance="b",queue_name="team"}', values: _x68 1x10}
      - {series: merapi_eviction_refusals_total, values: 0+1x80}
      - {series: 'merapi_lost_gpu_seconds_total{action="reclaim"}', values: 0x10 150000x70}
      - {series: 'merapi_resource_allocatable{resource="nvidia.com/gpu"}', values: 16x80}
      - {series: 'merapi_resource_fragmented{resource="nvidia.com/gpu"}', values: 6x80}
      - {series: 'merapi_queue_waiting_gangs{cause="no_room"}', values: 1x80}
    promql_expr_test:
      - expr: *firing
        eval_time: 70m
        exp_samples:
          - {labels: '{alertname="MerapiConfigurationInvalid"}', value: 1}
          - {labels: '{alertname="MerapiCertificateNotRenewed"}', value: 1}
          - {labels: '{alertname="MerapiBindingsFail"}', value: 1}
          - {labels: '{alertname="MerapiPlansRefused"}', value: 1}
          - {labels: '{alertname="MerapiGangWaitsLong"}', value: 1}
          - {labels: '{alertname="MerapiGangBroken"}', value: 1}
          - {labels: '{alertname="MerapiEvictionsRefused"}', value: 1}
          - {labels: '{alertname="MerapiMuchWorkLost"}', value: 1}
          - {labels: '{alertname="MerapiGpusFragmented"}', value: 1}

  - name: the daemons' troubles
    interval: 1m
    input_series:
      - {series: merapi_leader, values: 1x40}
      - {series: 'merapi_vgpu_card_failed{node="one",deviceuuid="GPU-0"}', values: 1x40}
      - {series: 'merapi_vgpu_card_failed{node="one",deviceuuid="GPU-1"}', values: 0x40}
      - {series: 'merapi_dra_card_failed{node="two",uuid="GPU-2"}', values: 1x40}
      - {series: 'merapi_vgpu_missing{node="three",need="driver"}', values: 1x40}
      - {series: 'merapi_dra_missing{node="four",need="toolkit"}', values: 1x40}
      - {series: 'merapi_numa_agent_current{node="one"}', values: 0x40}
      - {series: 'merapi_colocation_current{node="one"}', values: 0x40}
      - {series: 'merapi_colocation_configuration_valid{node="two"}', values: 0x40}
      - {series: merapi_unmeasured_nodes, values: 1x40}
      - {series: 'merapi_discovery_source_healthy{source="ufm"}', values: 0x40}
      - {series: 'merapi_member_ready{member="east"}', values: 0x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="MerapiCardFailed"}', value: 2}
          - {labels: '{alertname="MerapiNodeOffersNoCards"}', value: 2}
          - {labels: '{alertname="MerapiNumaReportStale"}', value: 1}
          - {labels: '{alertname="MerapiColocationStalled"}', value: 2}
          - {labels: '{alertname="MerapiLoadUnknown"}', value: 1}
          - {labels: '{alertname="MerapiDiscoverySourceFails"}', value: 1}
          - {labels: '{alertname="MerapiMemberNotReady"}', value: 1}
