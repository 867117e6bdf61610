package io.merapi.fuzz;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.SchedulerNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.Engine;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.time.Timing;
import io.merapi.translate.HyperNodeRules;
import io.merapi.translate.Translator;
import io.merapi.translate.configuration.AgentScoring;
import io.merapi.translate.configuration.DeviceConfiguration;
import io.merapi.translate.configuration.InvalidConfigurationException;
import io.merapi.translate.configuration.SchedulerConfiguration;
import io.merapi.translate.configuration.ShardingConfiguration;
import io.merapi.translate.selector.CelSelectors;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.StringNode;

/** What the scheduler reads: its configuration, selectors, patterns and annotations. */
final class SchedulerTargets {
  private static final String CONFIGURATION =
      """
      actions: enqueue, allocate, preempt, reclaim, backfill
      fairShare: {halfLife: 1h}
      metrics: {type: elasticsearch, address: "http://localhost:1", tls: {insecureSkipVerify: "true"}}
      configurations: [{name: enqueue, arguments: {templates: false}}]
      tiers:
        - plugins:
            - {name: gang, enablePreemptable: false}
            - {name: sla, arguments: {sla-waiting-time: 1h}}
            - {name: overcommit, arguments: {overcommit-factor: 1.2}}
            - {name: usage, arguments: {thresholds: {cpu: 80}, estimator: {risk_factor: 1.2, be_cpu: 250m, be_mem: 64}}}
            - {name: rescheduling, arguments: {strategies: [{name: lowNodeUtilization, params: {targetThresholds: {cpu: 50}}}]}}
            - {name: tdm, arguments: {tdm.revocable-zone.a: 1:00-4:00, tdm.timezone: UTC}}
            - {name: drf, enableHierarchy: true}
            - {name: binpack, arguments: {binpack.weight: 5, binpack.resources: "a/gpu, b/nic"}}
            - {name: extender, arguments: {extender.urlPrefix: "http://localhost:1", extender.predicateVerb: fit}}
      """;

  private static final String SHARDING =
      """
      shardSyncPeriod: 30s
      schedulerConfigs:
        - {name: old, type: agent, cpuUtilizationMin: 0.7, preferWarmupNodes: true, maxNodes: 9}
        - name: new
          policies:
            - {name: allocation-rate, weight: 2, arguments: {minCPUUtil: 0, maxCPUUtil: 0.69}}
            - {name: warmup, arguments: {warmupLabel: warm, warmupLabelValue: "yes"}}
            - {name: node-limit, arguments: {minNodes: 1, maxNodes: 100}}
      """;

  /** A line for each annotation, which goes on every object, as each reads only its own. */
  private static final String ANNOTATIONS =
      """
      volcano.sh/hierarchy=root/lab/team
      volcano.sh/hierarchy-weights=1/2/3
      volcano.sh/nodegroup-resource-limits={"h200": {"nvidia.com/gpu": "8"}}
      merapi.io/allowed-namespaces=lab, office
      merapi.io/ordering=fair-share
      merapi.io/running-estimate=1h30m
      volcano.sh/jdb-min-available=25%
      volcano.sh/cooldown-time=90s
      volcano.sh/task-priority=3
      volcano.sh/task-index=1
      volcano.sh/task-topology-affinity=a,b;c
      volcano.sh/task-topology-task-order=a,b
      volcano.sh/resource-strategy-scoring-type=MostAllocated
      volcano.sh/resource-strategy-weight={"cpu": 2}
      volcano.sh/vgpu-use-gpuuuid=GPU-1a2b,GPU-3c4d
      nvidia.com/nouse-gputype=H100,T4
      merapi.io/borrowed-from=a,b
      merapi.io/dead-rails=node
      """;

  private static final String CARDS =
      "volcano.sh/node-vgpu-register=%s\nmerapi.io/gpu-links=%s\nvolcano.sh/vgpu-ids-new=%s\nmerapi.io/mig-layouts=%s"
          .formatted(
              FormatTargets.REGISTER,
              FormatTargets.LINKS,
              FormatTargets.GRANTS,
              FormatTargets.LAYOUTS.replace("\n", ""));

  private static final String POD =
      """
      metadata: {name: %1$s, uid: %1$s, namespace: lab, annotations: {scheduling.k8s.io/group-name: gang}}
      spec:
        schedulerName: volcano
        nodeName: %2$s
        containers: [{name: a, resources: {requests: {volcano.sh/vgpu-number: 1}, limits: {volcano.sh/vgpu-number: 1}}}]
      """;

  private static final DeviceSpec DEVICE =
      new DeviceSpec(
          "a/b/c",
          "gpu.merapi.io",
          Map.of("gpu.nvidia.com/type", "gpu"),
          Map.of(),
          false,
          Map.of(),
          List.of());

  private SchedulerTargets() {}

  static List<Target> all() {
    return List.of(
        Target.ofBytes("scheduler-configuration", SchedulerConfiguration::parse, CONFIGURATION)
            .refusingWith(InvalidConfigurationException.class),
        Target.ofBytes("agent-scoring", AgentScoring::parse, CONFIGURATION)
            .refusingWith(InvalidConfigurationException.class),
        Target.ofBytes("sharding-configuration", ShardingConfiguration::parse, SHARDING)
            .refusingWith(InvalidConfigurationException.class),
        Target.ofText(
                "resource-names",
                DeviceConfiguration::resourcesIn,
                "nvidia: {resourceCountName: example.com/gpu}")
            .refusingWith(InvalidConfigurationException.class),
        Target.ofText(
            "device-selector",
            text -> new CelSelectors().of(text).judge(DEVICE),
            "device.attributes['gpu.nvidia.com'].type.matches('^g.*') && semver('1.2.3').major() == 1",
            "quantity('4Gi').compareTo(quantity('1G')) > 0 || ['a'].exists(each, each in 'a,b'.split(','))"),
        Target.ofText(
            "name-pattern",
            text -> HyperNodeRules.faults(hyperNode(text)),
            "^(gpu|cpu)-\\d{1,3}[a-c]*$"),
        Target.ofText("annotations", SchedulerTargets::schedule, ANNOTATIONS, CARDS));
  }

  private static HyperNode hyperNode(String pattern) {
    return object(
        HyperNode.class,
        """
        {"metadata": {"name": "rack", "uid": "rack"},
         "spec": {"tier": 1, "members": [{"type": "Node", "selector": {"regexMatch": {"pattern": %s}}}]}}
        """
            .formatted(StringNode.valueOf(pattern)));
  }

  /** The engine decides too, as a failure there would stop the extender. */
  private static void schedule(String annotations) {
    Engine engine = new Engine(Timing.DEFAULT);
    var translator =
        new Translator(SchedulerNames.DEFAULT, VgpuResources.DEFAULT, engine::apply, _ -> {});
    for (HasMetadata object : cluster()) {
      annotations
          .lines()
          .map(line -> line.split("=", 2))
          .filter(parts -> parts.length == 2)
          .forEach(parts -> object.getMetadata().getAnnotations().put(parts[0], parts[1]));
      translator.put(object);
    }
    translator.flush();
    engine.decide();
  }

  private static List<HasMetadata> cluster() {
    return List.of(
        object(
            Node.class,
            "metadata: {name: node, uid: node}\nspec: {}\nstatus: {allocatable: {pods: 9, volcano.sh/vgpu-number: 17}}"),
        hyperNode("node"),
        object(Queue.class, "metadata: {name: default, uid: default}"),
        object(
            PodGroup.class,
            "metadata: {name: gang, uid: gang, namespace: lab}\nspec: {minMember: 2}"),
        object(Pod.class, POD.formatted("bound", "node")),
        object(Pod.class, POD.formatted("waiting", "null")));
  }

  private static <T> T object(Class<T> type, String yaml) {
    return Yaml.read(yaml, type).orElseThrow();
  }
}
