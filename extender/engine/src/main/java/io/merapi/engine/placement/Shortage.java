package io.merapi.engine.placement;

import io.merapi.engine.cluster.FitRule;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.topology.Domain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Words for why some batches find no room. It places pods to find out, so it needs a trial. */
final class Shortage {
  private static final int OBJECTIONS_SHOWN = 5;

  private final ResourceIndex resources;
  private final Packer packer;
  private final List<Batch> batches;
  private final String subject;

  Shortage(ResourceIndex resources, Packer packer, List<Batch> batches, String subject) {
    this.resources = resources;
    this.packer = packer;
    this.batches = batches;
    this.subject = subject;
  }

  String describe(Reach reach) {
    Scope scope = reach.nearestMiss(batches);
    Domain anchor = reach.anchor();
    if (scope == null) {
      return anchor == null
          ? "%s must stay within one HyperNode of tier %d or lower, and there is none"
              .formatted(reach.owner(), reach.highestTier())
          : "%s's members already span %s, which is above its highest allowed tier %d"
              .formatted(reach.owner(), anchor.name(), reach.highestTier());
    }
    String shortage = describeIn(scope, reach.minResources());
    if (scope.domain().parent() == null) {
      return shortage;
    }
    return anchor == null
        ? "no HyperNode of tier %d or lower has room; in the closest, %s"
            .formatted(reach.highestTier(), shortage)
        : "%s must stay in HyperNode %s with its other members; %s"
            .formatted(reach.owner(), scope.domain().name(), shortage);
  }

  String describeIn(Scope scope, Amounts minResources) {
    Domain domain = scope.domain();
    if (domain.nodes().isEmpty()) {
      return domain.name() + " has no nodes";
    }
    Amounts demand = scope.hasTotalsFor(minResources) ? Batch.demandOf(batches) : minResources;
    int resource = resources.shortOf(demand, domain.free()::get);
    if (resource >= 0) {
      return "%s needs %s %s, but %s has %s free"
          .formatted(
              subject,
              resources.format(resource, demand.get(resource)),
              resources.nameOf(resource),
              domain.name(),
              resources.format(resource, domain.free().get(resource)));
    }
    Pod stuck =
        Objects.requireNonNullElse(
            packer.packUntilStuck(batches, scope), batches.getFirst().sample());
    int size = Batch.countPods(batches);
    long placed =
        batches.stream()
            .flatMap(batch -> batch.pods().stream())
            .filter(pod -> pod.node() != null)
            .count();
    String outcome =
        size == 1
            ? "%s fits no node of %s".formatted(subject, domain.name())
            : "%s has room for %d of the %d pods that must start together, and pod %s fits nowhere"
                .formatted(domain.name(), placed, size, stuck.name());
    return outcome + ": " + describeNodes(stuck, domain.nodes());
  }

  private String describeNodes(Pod pod, List<Node> nodes) {
    Map<String, Integer> objections = new TreeMap<>();
    Map<Integer, List<Node>> shortOfResource = new HashMap<>();
    for (Node node : nodes) {
      FitRule broken = FitRule.firstBroken(pod, node);
      // A node's totals say less about a pod that wants cards or devices than those do.
      if (broken == FitRule.AMOUNTS && !node.searchCardsFor(pod).fits()) {
        broken = FitRule.CARDS;
      } else if (broken == FitRule.AMOUNTS && !node.devices().fit(pod.claimWish())) {
        broken = FitRule.DEVICES;
      }
      if (broken == FitRule.AMOUNTS) {
        shortOfResource
            .computeIfAbsent(resources.shortOf(pod.request(), node::free), _ -> new ArrayList<>())
            .add(node);
      } else if (broken != null) {
        objections.merge(describe(broken, pod, node), 1, Integer::sum);
      }
    }
    shortOfResource.forEach((resource, lacking) ->
        objections.put(describeLack(pod, resource, lacking), lacking.size()));
    return count(objections);
  }

  /** Lists the commonest objections, each with how many nodes raise it. */
  static String count(Map<String, Integer> objections) {
    String shown =
        objections.entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
            .limit(OBJECTIONS_SHOWN)
            .map(entry ->
                "%d %s with %s"
                    .formatted(
                        entry.getValue(), entry.getValue() == 1 ? "node" : "nodes", entry.getKey()))
            .collect(Collectors.joining("; "));
    return objections.size() > OBJECTIONS_SHOWN ? shown + "; and others" : shown;
  }

  private String describeLack(Pod pod, int resource, List<Node> nodes) {
    long needed = pod.request().get(resource);
    long mostFree =
        nodes.stream().mapToLong(node -> Math.max(0, node.free(resource))).max().orElse(0);
    long largest =
        nodes.stream().mapToLong(node -> node.allocatable().get(resource)).max().orElse(0);
    return "too little %s (%s needed, at most %s free%s)"
        .formatted(
            resources.nameOf(resource),
            resources.format(resource, needed),
            resources.format(resource, mostFree),
            largest < needed ? ", and none is large enough" : "");
  }

  private String describe(FitRule broken, Pod pod, Node node) {
    return switch (broken) {
      case NODE_GROUP ->
          Objects.requireNonNull(Objects.requireNonNull(pod.tenant()).objection(node));
      case NODE_GROUP_LIMIT ->
          Objects.requireNonNull(
              Objects.requireNonNull(pod.tenant()).overrun(FitRule.amountsOn(node, pod), node));
      case QUEUE_LIMIT ->
          Objects.requireNonNull(
              Objects.requireNonNull(pod.tenant()).overrun(FitRule.amountsOn(node, pod)));
      case CARDS -> node.searchCardsFor(pod).objection();
      case DEVICES -> node.devices().objection(pod.claimWish());
      case CARD_MEMORY ->
          "too little %s in all for what its cards come to"
              .formatted(
                  resources.nameOf(resources.shortOf(FitRule.amountsOn(node, pod), node::free)));
      case NOT_KEPT -> "room that is reserved";
      case NODE_RULE ->
          Objects.requireNonNull(
              pod.shape().spec().nodeRule().objection(Objects.requireNonNull(node.spec())));
      case SHARD ->
          "no place in NodeShard %s%s"
              .formatted(
                  pod.shape().shard().name(),
                  pod.shape().shard().nodes().isEmpty() ? " (it is missing, or uses no node)" : "");
      case NOT_REFUSED ->
          "a refusal by kube-scheduler's own plugins, such as for volumes or devices";
      case POLICY -> Objects.requireNonNull(pod.shape().filter().objection(pod, node));
      case NUMA -> node.numa().objection(pod.numaWish());
      case PROPORTION -> Objects.requireNonNull(pod.shape().filter().imbalance(pod, node));
      case AMOUNTS -> "too little room";
      case HOST_PORTS -> "a host port in use";
      case ANTI_AFFINITY -> "a pod anti-affinity conflict";
      case AFFINITY -> "no pod that its pod affinity asks for";
      case SPREAD -> "a topology spread constraint in the way";
    };
  }
}
