package io.merapi.colocation;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.colocation.ColocationConfiguration;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.colocation.config.Feature;
import io.merapi.colocation.config.Kind;
import io.merapi.colocation.network.Links;
import io.merapi.kube.Serialization;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An agent on a node of 10 CPUs and 10 GiB, with a clock, an API server and pods that a test moves.
 */
final class Rig implements Cluster, Links {
  static final long GIB = 1L << 30;

  /** A pod of one container. Its use and its traffic go on at the rates given. */
  static final class Guest {
    final Pod pod;
    final String cgroup;
    final String container;
    long millicores;
    long bytes;
    long bytesSentASecond;
    private long cpuTime;
    private long sent;

    private Guest(Pod pod, String cgroup, String container) {
      this.pod = pod;
      this.cgroup = cgroup;
      this.container = container;
    }

    Guest using(long cpu, long memory) {
      millicores = cpu;
      bytes = memory;
      return this;
    }

    Guest annotated(String name, String value) {
      pod.getMetadata().getAnnotations().put(name, value);
      return this;
    }
  }

  final Tree tree;
  final Options options = new Options();
  final Node node =
      parse(
          "{metadata: {name: node, uid: node, labels: {volcano.sh/oversubscription: 'true'}}, status: {allocatable: {cpu: '10', memory: 10Gi}}}",
          Node.class);
  final List<ColocationConfiguration> configurations = new ArrayList<>();
  final List<String> evicted = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final Set<String> protectedByABudget = new HashSet<>();
  final Map<String, Long> limits = new HashMap<>();
  Map<Kind, Long> offer = Map.of();
  int changesOfTheNode;
  @Nullable String configuration = "{}";

  private final Map<Long, Guest> byProcess = new LinkedHashMap<>();
  private Map<String, String> published = Map.of();
  private @Nullable Agent agent;
  private long seconds;
  private long lastProcess;

  Rig(Path folder, Tree.Layout layout) {
    tree = new Tree(folder.resolve("cgroup"), layout);
    options.cgroupDirectory = tree.mount();
    options.checkPeriod = Duration.ofSeconds(1);
    Stream.of("Guaranteed", "Burstable", "BestEffort").map(tree::ofClass).forEach(tree::create);
    tree.create("system.slice");
  }

  static <T> T parse(String yaml, Class<T> type) {
    return Serialization.shared().unmarshal("---\n" + yaml, type);
  }

  /** Takes what is inside {@code globalConfig}, with single quotes. */
  void configure(String sections) {
    configuration = "{'globalConfig': {%s}}".formatted(sections).replace('\'', '"');
  }

  void turnOn(Feature... features) {
    configure(
        Stream.of(features)
            .map(each -> "'%sConfig': {'enable': true}".formatted(each.word()))
            .collect(Collectors.joining(", ")));
  }

  Guest service(String name) {
    return add(name, "Burstable", "requests: {cpu: '1', memory: 1Gi}");
  }

  /** It has borrowed so many millicores, and 1 GiB. */
  Guest batch(String name, long millicores) {
    return add(
            name,
            "BestEffort",
            "requests: {kubernetes.io/batch-cpu: '%d', kubernetes.io/batch-memory: 1Gi}"
                .formatted(millicores))
        .annotated(ColocationNames.QOS_LEVEL, "BE");
  }

  Guest add(String name, String qosClass, String resources) {
    String uid = UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).toString();
    String id = uid.replace("-", "");
    Pod pod =
        parse(
            """
            metadata: {name: %s, namespace: test, uid: %s, labels: {app: %1$s}}
            spec: {containers: [{name: main, resources: {%s}}]}
            status: {qosClass: %s, containerStatuses: [{name: main, containerID: 'containerd://%s'}]}
            """
                .formatted(name, uid, resources, qosClass, id),
            Pod.class);
    Resident.trim(pod);
    String cgroup = tree.ofPod(qosClass, uid);
    Guest guest = new Guest(pod, cgroup, tree.ofContainer(cgroup, id));
    tree.create(guest.cgroup);
    tree.create(guest.container);
    tree.write(guest.container + tree.either("", "/container"), "cgroup.procs", ++lastProcess);
    byProcess.put(lastProcess, guest);
    return guest;
  }

  void remove(Guest guest) {
    byProcess.values().remove(guest);
    tree.setUse(guest.cgroup, guest.cpuTime, 0);
  }

  void restartAgent() {
    agent = null;
  }

  void run(int duration) {
    Agent running =
        agent == null ? new Agent(options, tree.mount().resolveSibling("proc"), this, this) : agent;
    agent = running;
    ConfigMap configMap =
        configuration == null
            ? null
            : new ConfigMapBuilder().addToData("colocation-config", configuration).build();
    for (long end = seconds + duration; seconds < end; seconds++) {
      for (Guest guest : byProcess.values()) {
        guest.cpuTime += guest.millicores * 1000;
        guest.sent += guest.bytesSentASecond;
        tree.setUse(guest.cgroup, guest.cpuTime, guest.bytes);
        tree.setUse(guest.container, guest.cpuTime, guest.bytes);
      }
      List<Pod> pods = byProcess.values().stream().map(guest -> guest.pod).toList();
      var _ =
          running.turn(
              new Agent.View(node, pods, configMap, Optional.of(configurations)),
              Duration.ofSeconds(seconds).toNanos());
    }
  }

  boolean isPaused() {
    return published.containsKey(ColocationNames.UNDER_PRESSURE);
  }

  String status() {
    return published.getOrDefault(ColocationNames.STATUS, "");
  }

  @Override
  public void publish(Node seen, Map<Kind, Long> amounts, Map<String, String> annotations) {
    changesOfTheNode += amounts.equals(offer) && annotations.equals(published) ? 0 : 1;
    node.getMetadata().getAnnotations().keySet().removeAll(published.keySet());
    node.getMetadata().getAnnotations().putAll(annotations);
    offer.keySet().forEach(kind -> node.getStatus().getAllocatable().remove(kind.lentName()));
    amounts.forEach((kind, amount) ->
        node.getStatus().getAllocatable().put(kind.lentName(), new Quantity(amount.toString())));
    offer = amounts;
    published = annotations;
  }

  @Override
  public void evict(Pod pod) {
    if (protectedByABudget.contains(pod.getMetadata().getName())) {
      throw new KubernetesClientException("its budget forbids it");
    }
    evicted.add(pod.getMetadata().getName());
  }

  @Override
  public void warn(HasMetadata object, String reason, String message) {
    warnings.add("%s %s: %s".formatted(object.getMetadata().getName(), reason, message));
  }

  @Override
  public Optional<String> obstacle() {
    return Optional.empty();
  }

  @Override
  public Optional<Long> bytesSent(long process) {
    return Optional.ofNullable(byProcess.get(process)).map(guest -> guest.sent);
  }

  @Override
  public void limit(long process, long bytesASecond) {
    limits.put(byProcess.get(process).pod.getMetadata().getName(), bytesASecond);
  }

  @Override
  public void release(long process) {
    limits.remove(byProcess.get(process).pod.getMetadata().getName());
  }
}
