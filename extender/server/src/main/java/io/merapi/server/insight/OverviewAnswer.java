package io.merapi.server.insight;

import io.merapi.api.PodGroupNames;
import io.merapi.engine.cluster.Gpus;
import io.merapi.engine.protocol.Overview;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts an overview into the form of the wire, with only what one viewer may see. */
final class OverviewAnswer {
  private static final double MILLICORES = 1_000;

  record Document(
      Instant time,
      String user,
      List<String> hidden,
      List<Queue> queues,
      List<HyperNode> hyperNodes,
      List<NodeAnswer> nodes,
      List<Job> jobs,
      List<Waiter> waiting) {}

  record Queue(
      String name,
      @Nullable String parent,
      int weight,
      double share,
      int running,
      int waiting,
      double gpus,
      List<Amount> resources) {}

  record Amount(
      String name,
      double allocated,
      @Nullable Double deserved,
      double requested,
      @Nullable Double limit) {}

  record HyperNode(String name, int tier, @Nullable String parent) {}

  record Job(String namespace, String name, String queue, int pods, double gpus) {}

  record Waiter(
      String namespace,
      String name,
      String queue,
      int position,
      Instant since,
      int pods,
      double gpus,
      String reason,
      @Nullable Instant estimatedStart) {}

  /** What a gang or a queue has on nodes. */
  private static final class Sum {
    String firstPod = "";
    int pods;
    int gangs;
    int waiters;
    double gpus;
  }

  private final Overview overview;
  private final Viewers.Viewer viewer;
  private final Subjects subjects;
  private final Map<GroupRef, Sum> running = new LinkedHashMap<>();
  private final Map<GroupRef, String> queueNames = new HashMap<>();

  OverviewAnswer(Overview overview, Viewers.Viewer viewer, Subjects subjects) {
    this.overview = overview;
    this.viewer = viewer;
    this.subjects = subjects;
    overview.groups().forEach(group -> queueNames.put(group.ref(), group.queue()));
    overview.nodes().forEach(node -> node.pods().forEach(pod -> count(pod, node.spec())));
  }

  Document at(Instant time) {
    Set<String> open =
        viewer.openAmong(
            Stream.concat(
                    running.keySet().stream(),
                    overview.waiters().stream().map(each -> each.group().ref()))
                .map(GroupRef::namespace));
    List<Job> jobs = new ArrayList<>();
    Map<GroupRef, Integer> positions = new HashMap<>();
    running.forEach((ref, sum) -> {
      if (open.contains(ref.namespace())) {
        positions.put(ref, jobs.size());
        String name =
            subjects
                .ownerOf(ref)
                .orElse(PodGroupNames.looksAutomatic(ref.name()) ? sum.firstPod : ref.name());
        jobs.add(
            new Job(ref.namespace(), name, queueNames.getOrDefault(ref, ""), sum.pods, sum.gpus));
      }
    });
    boolean showsFabric = viewer.may(Right.LIST_HYPERNODES);
    return new Document(
        time,
        viewer.name(),
        Stream.of(Right.LIST_QUEUES, Right.LIST_NODES, Right.LIST_HYPERNODES, Right.LIST_PODGROUPS)
            .filter(right -> !viewer.may(right))
            .map(Right::resource)
            .toList(),
        viewer.may(Right.LIST_QUEUES) ? queues() : List.of(),
        showsFabric ? hyperNodes() : List.of(),
        viewer.may(Right.LIST_NODES) ? nodes(showsFabric, positions) : List.of(),
        jobs,
        waiters(open));
  }

  private void count(PodSpec pod, NodeSpec node) {
    if (pod.membership() != null) {
      Sum sum = running.computeIfAbsent(pod.membership().group(), _ -> new Sum());
      sum.firstPod = sum.pods++ == 0 ? pod.ref().name() : sum.firstPod;
      sum.gpus += Gpus.heldBy(pod, pod.grant(), node);
    }
  }

  private List<HyperNode> hyperNodes() {
    return overview.domains().stream()
        .map(domain -> new HyperNode(domain.name(), domain.tier(), domain.parent()))
        .sorted(Comparator.comparing(HyperNode::name))
        .toList();
  }

  private List<NodeAnswer> nodes(boolean showsFabric, Map<GroupRef, Integer> jobs) {
    return overview.nodes().stream()
        .map(node -> NodeAnswer.of(node, showsFabric ? node.domain() : null, jobs))
        .sorted(Comparator.comparing(NodeAnswer::name))
        .toList();
  }

  private List<Queue> queues() {
    Map<String, String> parents = new HashMap<>();
    overview
        .queues()
        .forEach(queue ->
            Optional.ofNullable(queue.parent())
                .ifPresent(parent -> parents.put(queue.usage().name(), parent)));
    Map<String, Sum> sums = new HashMap<>();
    Function<String, Stream<Sum>> lineage =
        name ->
            Stream.iterate(name, Objects::nonNull, parents::get)
                .map(each -> sums.computeIfAbsent(each, _ -> new Sum()));
    running.forEach((ref, held) ->
        lineage
            .apply(queueNames.getOrDefault(ref, ""))
            .forEach(sum -> {
              sum.gangs++;
              sum.gpus += held.gpus;
            }));
    overview
        .waiters()
        .forEach(waiter -> lineage.apply(waiter.group().queue()).forEach(sum -> sum.waiters++));
    return overview.queues().stream()
        .map(queue -> queueOf(queue, sums.getOrDefault(queue.usage().name(), new Sum())))
        .toList();
  }

  private static Queue queueOf(Overview.OfQueue queue, Sum sum) {
    QueueUsage usage = queue.usage();
    List<Amount> amounts =
        Stream.of(usage.allocated(), usage.requested(), usage.deserved(), usage.capability())
            .flatMap(resources -> resources.amounts().keySet().stream())
            .distinct()
            .filter(name ->
                !name.equals(Resources.PODS) || usage.capability().amounts().containsKey(name))
            .sorted(
                Comparator.comparing((String name) -> !Resources.isWholeGpus(name))
                    .thenComparing(name -> !Resources.isDevice(name))
                    .thenComparing(Comparator.naturalOrder()))
            .map(name ->
                new Amount(
                    name,
                    amountOf(usage.allocated(), name).orElse(0.0),
                    amountOf(usage.deserved(), name).orElse(null),
                    amountOf(usage.requested(), name).orElse(0.0),
                    amountOf(usage.capability(), name).orElse(null)))
            .toList();
    double share =
        sum.gangs == 0 || Double.isNaN(usage.share())
            ? 0
            : Math.min(usage.share(), Integer.MAX_VALUE);
    return new Queue(
        usage.name(),
        queue.parent(),
        usage.weight(),
        share,
        sum.gangs,
        sum.waiters,
        sum.gpus,
        amounts);
  }

  /** CPU is in cores. */
  static Optional<Double> amountOf(Resources resources, String name) {
    return Optional.ofNullable(resources.amounts().get(name))
        .map(amount -> amount / (name.equals(Resources.CPU) ? MILLICORES : 1));
  }

  private List<Waiter> waiters(Set<String> open) {
    Map<String, Integer> places = new HashMap<>();
    List<Waiter> waiters = new ArrayList<>();
    for (Overview.Waiter waiter : overview.waiters()) {
      GroupSpec group = waiter.group();
      int place = places.merge(group.queue(), 1, Integer::sum);
      if (open.contains(group.ref().namespace())) {
        waiters.add(
            new Waiter(
                group.ref().namespace(),
                subjects.nameOf(group.ref()),
                group.queue(),
                place,
                Instant.ofEpochMilli(group.createdAt()),
                waiter.pods(),
                waiter.gpus(),
                waiter.reason() == null ? "" : waiter.reason().message(),
                waiter.estimatedStart() == null
                    ? null
                    : Instant.ofEpochMilli(waiter.estimatedStart())));
      }
    }
    return waiters;
  }
}
