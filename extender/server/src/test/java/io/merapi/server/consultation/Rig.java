package io.merapi.server.consultation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.Names;
import io.merapi.api.SchedulerNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.Engine;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.time.Timing;
import io.merapi.translate.Translator;
import io.merapi.translate.configuration.ExtenderSettings;
import io.merapi.translate.configuration.SchedulerConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/** The translator, a consultant and the engine. The test's own thread is the engine's. */
final class Rig implements AutoCloseable {
  /** Asks again at once, whether or not anything has changed. */
  static final Pace RESTLESS = new Pace(Duration.ofMillis(5), Duration.ofMillis(20));

  /** Asks each question once. */
  static final Pace ONCE = new Pace(Duration.ofHours(1), Duration.ofHours(1));

  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  final StubService service = new StubService();
  final MeterRegistry metrics = new SimpleMeterRegistry();
  final List<Event> told = new ArrayList<>();
  final Map<String, String> nominations = new HashMap<>();
  final Map<String, GroupPhase> phases = new HashMap<>();
  final Consultant consultant;

  private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
  private final Map<String, HasMetadata> objects = new HashMap<>();
  private final Engine engine = new Engine(Timing.DEFAULT);
  private final Translator translator;

  Rig(Pace pace) {
    consultant =
        new Consultant(
            pod -> "volcano".equals(pod.getSpec().getSchedulerName()),
            inbox::add,
            event -> {
              told.add(event);
              engine.apply(event);
            },
            metrics,
            pace);
    translator =
        new Translator(SchedulerNames.DEFAULT, VgpuResources.DEFAULT, consultant::accept, _ -> {});
    put(Queue.class, "default", "", "spec: {weight: 3, capability: {cpu: '9000'}}");
  }

  static ExtenderSettings settings(String url, String arguments, String... verbs) {
    StringBuilder all = new StringBuilder("extender.urlPrefix: '%s'".formatted(url));
    for (String verb : verbs) {
      all.append(", extender.%sVerb: %s".formatted(verb, verb));
    }
    String yaml =
        "{actions: 'enqueue, allocate', tiers: [plugins: [{name: extender, arguments: {%s, %s}}]]}"
            .formatted(all, arguments.isEmpty() ? "extender.httpTimeout: 1m" : arguments);
    return Objects.requireNonNull(SchedulerConfiguration.parse(yaml.getBytes(UTF_8)).extender());
  }

  void configure(String arguments, String... verbs) {
    consultant.configure(settings("http://" + service.address(), arguments, verbs));
    step();
  }

  /** How a reason for waiting begins. */
  String waits() {
    return "waits for the extender at " + service.address();
  }

  void node(String name, String labels) {
    String size = "{cpu: 4, memory: 8Gi, pods: 2000, nvidia.com/gpu: 8}";
    put(
        Node.class,
        name,
        "labels: {%s}".formatted(labels),
        "status: {allocatable: %s, capacity: %s}".formatted(size, size));
  }

  void group(String name, String spec) {
    put(PodGroup.class, name, "namespace: team", "spec: {%s}".formatted(spec));
  }

  /** A pod named GROUP-NUMBER. */
  void pod(String name, String requests, String spec) {
    put(
        Pod.class,
        name,
        "namespace: team, annotations: {%s: %s}"
            .formatted(Names.GROUP_NAME, name.substring(0, name.indexOf('-'))),
        "spec: {schedulerName: volcano, containers: [{resources: {requests: {%s}}}], %s}"
            .formatted(requests, spec));
  }

  void gang(String name, int size, String requests) {
    group(name, "minMember: " + size);
    IntStream.range(0, size).forEach(index -> pod(name + "-" + index, requests, ""));
  }

  /** Its uid is its name. */
  void put(Class<? extends HasMetadata> kind, String name, String metadata, String rest) {
    HasMetadata object =
        YAML.unmarshal(
            "---\n{metadata: {name: %s, uid: %s, creationTimestamp: '2026-01-01T00:00:00Z', %s}, %s}"
                .formatted(name, name, metadata, rest),
            kind);
    consultant.observe(objects.put(name, object), object);
    translator.put(object);
  }

  void remove(String name) {
    HasMetadata object = Objects.requireNonNull(objects.remove(name));
    consultant.observe(object, null);
    translator.remove(object);
  }

  @Nullable String obstacleOf(String pod) {
    return Objects.requireNonNull(specOf(pod).membership()).obstacle();
  }

  @Nullable String objection(String pod, String node) {
    return specOf(pod).shape().nodeRule().objection(nodeSpec(node));
  }

  double points(String pod, String node) {
    return specOf(pod).shape().preferences().points().of(nodeSpec(node));
  }

  @Nullable String faultOf(String group) {
    return latest(Event.PutGroup.class, put -> put.group().uid().equals(group)).group().fault();
  }

  void eventually(ThrowingRunnable assertions) {
    Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> {
          step();
          assertions.run();
        });
  }

  /** One round of the engine. */
  void step() {
    translator.flush();
    List<Runnable> batch = new ArrayList<>();
    inbox.drainTo(batch);
    batch.forEach(Runnable::run);
    for (Decision decision : engine.decide()) {
      if (decision instanceof Decision.Nominate(PodRef pod, String node)) {
        nominations.put(pod.name(), node);
      } else if (decision instanceof Decision.Withdraw withdrawal) {
        nominations.remove(withdrawal.pod().name());
      } else if (decision instanceof Decision.GroupReport report) {
        phases.put(report.uid(), report.phase());
        consultant.hear(report);
      }
    }
  }

  @Override
  public void close() {
    consultant.configure(null);
    step();
    service.close();
  }

  private PodSpec specOf(String pod) {
    return latest(Event.PutPod.class, put -> put.pod().ref().name().equals(pod)).pod();
  }

  private NodeSpec nodeSpec(String name) {
    return latest(Event.PutNode.class, put -> put.node().name().equals(name)).node();
  }

  private <T> T latest(Class<T> type, Predicate<T> test) {
    return told.reversed().stream()
        .filter(type::isInstance)
        .map(type::cast)
        .filter(test)
        .findFirst()
        .orElseThrow();
  }
}
