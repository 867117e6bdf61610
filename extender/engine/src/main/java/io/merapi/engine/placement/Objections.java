package io.merapi.engine.placement;

import io.merapi.engine.cluster.FitRule;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.protocol.Obstacles;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What each of some nodes has against one pod, in words that can follow "3 nodes with". */
final class Objections {
  private final ResourceIndex resources;
  private final Pod pod;
  private final Map<String, Integer> counts = new TreeMap<>();
  private final Map<Integer, List<Node>> shortOfResource = new HashMap<>();
  private final Set<String> waivable = new TreeSet<>();

  /** The first node that has the amounts, and breaks another rule. */
  private Obstacles.@Nullable Miss roomy;

  private int fitting;

  Objections(ResourceIndex resources, Pod pod, Collection<Node> nodes) {
    this.resources = resources;
    this.pod = pod;
    nodes.forEach(this::hear);
    shortOfResource.forEach(
        (resource, lacking) -> counts.put(describeLack(resource, lacking), lacking.size()));
  }

  Map<String, Integer> counts() {
    return counts;
  }

  /** Takes the closest miss if a wider look has found it, or else null. */
  Obstacles.NodeSurvey survey(Obstacles.@Nullable Miss closest) {
    Obstacles.Limit lack = leastLack();
    Obstacles.Miss ofANode =
        lack == null
            ? roomy
            : new Obstacles.Miss(Obstacles.Scope.NODE, lack.name(), describeShortfall(lack));
    return new Obstacles.NodeSurvey(
        pod.name(), fitting, counts, List.copyOf(waivable), closest == null ? ofANode : closest);
  }

  /** On the node that lacks least, of those that lack amounts. */
  Obstacles.@Nullable Limit leastLack() {
    Node nearest =
        shortOfResource.values().stream()
            .flatMap(List::stream)
            .min(Comparator.comparingDouble(this::lackOn).thenComparing(Node.BY_NAME))
            .orElse(null);
    if (nearest == null) {
      return null;
    }
    int resource = resources.shortOf(pod.request(), nearest::free);
    return new Obstacles.Limit(
        Obstacles.Scope.NODE,
        nearest.name(),
        resources.nameOf(resource),
        pod.request().get(resource),
        Math.max(0, nearest.free(resource)),
        nearest.allocatable().get(resource));
  }

  private static String describeShortfall(Obstacles.Limit limit) {
    return "lacks %s %s"
        .formatted(
            Resources.format(limit.resource(), limit.needed() - limit.available()),
            limit.resource());
  }

  private double lackOn(Node node) {
    double lack = 0;
    for (int resource = 0; resource < pod.request().size(); resource++) {
      long needed = pod.request().get(resource);
      lack += needed > 0 ? (double) Math.max(0, needed - node.free(resource)) / needed : 0;
    }
    return lack;
  }

  private void hear(Node node) {
    FitRule broken = FitRule.firstBroken(pod, node);
    // A node's totals say less about a pod that wants cards or devices than those do.
    if (broken == FitRule.AMOUNTS && !node.searchCardsFor(pod).fits()) {
      broken = FitRule.CARDS;
    } else if (broken == FitRule.AMOUNTS && !node.devices().fit(pod.claimWish())) {
      broken = FitRule.DEVICES;
    }
    if (broken == null) {
      fitting++;
    } else if (broken == FitRule.AMOUNTS) {
      shortOfResource
          .computeIfAbsent(resources.shortOf(pod.request(), node::free), _ -> new ArrayList<>())
          .add(node);
    } else {
      note(broken, node);
    }
  }

  private void note(FitRule broken, Node node) {
    String objection = describe(broken, node);
    counts.merge(objection, 1, Integer::sum);
    if (node.roomFor(pod.request()) == 0) {
      return;
    }
    if (roomy == null) {
      roomy =
          new Obstacles.Miss(
              Obstacles.Scope.NODE,
              node.name(),
              "has enough free, but is a node with " + objection);
    }
    if (broken == FitRule.NODE_RULE && Objects.requireNonNull(node.spec()).isInService()) {
      waivable.add(objection);
    }
  }

  private String describeLack(int resource, List<Node> nodes) {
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

  private String describe(FitRule broken, Node node) {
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
      case ZONE -> pod.shape().zones().objection(pod.isRevocable(), node);
      case LOAD -> node.heat().objection();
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
