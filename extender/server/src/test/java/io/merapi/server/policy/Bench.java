package io.merapi.server.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.SchedulerNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.time.Timing;
import io.merapi.translate.Translator;
import io.merapi.translate.configuration.PolicyCatalog;
import io.merapi.translate.configuration.SchedulerConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The real translator and engine under one third-party plugin. Every pod asks for one CPU. */
final class Bench {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private final Engine engine = new Engine(Timing.DEFAULT);
  private final Translator translator =
      new Translator(SchedulerNames.DEFAULT, VgpuResources.DEFAULT, engine::apply, _ -> {});
  private final List<Decision> decisions = new ArrayList<>();
  private long now;

  Bench(PolicyCatalog catalog, String plugin) {
    engine.apply(new Event.SetPolicy(parse(catalog, plugin).policy()));
    put(Queue.class, "default", "", "spec: {}");
  }

  static SchedulerConfiguration parse(PolicyCatalog catalog, String plugin) {
    String yaml =
        """
        actions: enqueue, allocate, preempt
        tiers: [{plugins: [{name: gang}, {name: priority}, {name: binpack}, %s]}]
        """;
    return SchedulerConfiguration.parse(yaml.formatted(plugin).getBytes(UTF_8), catalog);
  }

  void node(String name, int cpus, String labels) {
    String status = "status: {allocatable: {cpu: %d, pods: 110}}".formatted(cpus);
    put(Node.class, name, "labels: {%s}".formatted(labels), status);
  }

  private void gang(String name, int size, String labels, String groupSpec, String podSpec) {
    put(
        PodGroup.class,
        name,
        "namespace: test, labels: {%s}".formatted(labels),
        "spec: {minMember: %d, %s}".formatted(size, groupSpec));
    for (int index = 0; index < size; index++) {
      put(
          Pod.class,
          name + "-" + index,
          "namespace: test, annotations: {scheduling.k8s.io/group-name: %s}".formatted(name),
          "spec: {schedulerName: volcano, containers: [{resources: {requests: {cpu: 1}}}], %s}"
              .formatted(podSpec));
    }
  }

  /** A gang of one pod that is bound to the node. */
  void running(String name, String labels, String node) {
    gang(name, 1, labels, "", "nodeName: " + node);
  }

  /** A gang of one pod that may preempt the others. */
  void urgent(String name, String labels) {
    put(PriorityClass.class, "urgent", "", "value: 10");
    gang(name, 1, labels, "priorityClassName: urgent", "");
  }

  void gang(String name, int size, String labels) {
    gang(name, size, labels, "", "");
  }

  <T extends HasMetadata> void put(Class<T> kind, String name, String metadata, String rest) {
    String yaml = "---\n{metadata: {name: %s, uid: %s, %s}, %s}";
    translator.put(YAML.unmarshal(yaml.formatted(name, name, metadata, rest), kind));
  }

  /** As "POD NODE". */
  List<String> nominations() {
    return decided(Decision.Nominate.class).map(it -> it.pod().name() + " " + it.node()).toList();
  }

  List<String> victims() {
    return decided(Decision.Evict.class)
        .flatMap(order -> order.victims().stream())
        .map(victim -> victim.pod().name())
        .toList();
  }

  List<String> reasons() {
    return decided(Decision.PodWaits.class).map(Decision.PodWaits::message).toList();
  }

  /** All such decisions so far, after two seconds more. */
  private <T extends Decision> Stream<T> decided(Class<T> kind) {
    translator.flush();
    for (int second = 0; second < 2; second++) {
      now += 1000;
      engine.setTime(now);
      decisions.addAll(engine.decide());
    }
    return decisions.stream().filter(kind::isInstance).map(kind::cast);
  }
}
