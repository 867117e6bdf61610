package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Zones;
import io.merapi.engine.device.CardOrder;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.scoring.Criterion.Basis;
import io.merapi.engine.scoring.Criterion.Scale;
import io.merapi.engine.spec.Extension;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.NodeChoice.Score;
import io.merapi.engine.spec.NodeGroups;
import io.merapi.engine.spec.NodePreference;
import io.merapi.engine.spec.Preferences;
import io.merapi.engine.spec.QueueSpec.Placement;
import io.merapi.engine.spec.ResourceStrategy;
import io.merapi.engine.spec.Shards;
import io.merapi.engine.spec.SpreadRule;
import io.merapi.engine.spec.TaskTopology;
import io.merapi.engine.topology.Topology;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Draws up scorecards under one configuration, leaving out what would score all nodes alike. */
public final class Scoring {
  private final Cluster cluster;
  private final Topology topology;
  private final NodeChoice choice;
  private final List<Extension> extensions;
  private final Loads loads;
  private final DomainLoads domainLoads;
  private final Inventory inventory;
  private final Stranding stranding;
  private final NodeScore plainPacking;

  /** The configured scores that pack or spread, which a queue's own choice replaces. */
  private final Map<Score, NodeScore> leanings = new EnumMap<>(Score.class);

  /** The weight of the heaviest of them, and at least 1. */
  private final int leaningWeight;

  public Scoring(
      Cluster cluster, Topology topology, Mix mix, NodeChoice choice, List<Extension> extensions) {
    this.cluster = cluster;
    this.topology = topology;
    this.choice = choice;
    this.extensions = extensions;
    loads = new Loads(cluster.resources());
    domainLoads = new DomainLoads(cluster.resources(), choice.domains());
    inventory = new Inventory(cluster.nodes());
    stranding = new Stranding(cluster, mix);
    plainPacking = new Packing(cluster.resources(), Map.of(), Placement.PACK);
    leanings.put(Score.BINPACK, packing(Placement.PACK));
    leanings.put(Score.LEAST_REQUESTED, loads::leastRequested);
    leanings.put(Score.MOST_REQUESTED, loads::mostRequested);
    leanings.put(Score.BALANCED_RESOURCES, loads::balanced);
    leanings.put(Score.RESOURCE_STRATEGY, loads.following(choice.strategy()));
    leanings.keySet().removeIf(score -> !isOn(score));
    leaningWeight = leanings.keySet().stream().mapToInt(choice::weightOf).max().orElse(1);
  }

  /** The same under every configuration. It finds out whether a gang fits, and breaks ties. */
  public NodeScore plainPacking() {
    return plainPacking;
  }

  public DomainLoads domainLoads() {
    return domainLoads;
  }

  /** The weighted mean of the configured scores that pack or spread. */
  public NodeScore meanLeaning() {
    if (leanings.isEmpty()) {
      return plainPacking;
    }
    double totalWeight = leanings.keySet().stream().mapToInt(choice::weightOf).sum();
    return (request, node) ->
        leanings.entrySet().stream()
                .mapToDouble(it -> choice.weightOf(it.getKey()) * it.getValue().of(request, node))
                .sum()
            / totalWeight;
  }

  /** The gang's task topology, if that is to order its pods. */
  public TaskTopology taskOrderOf(Gang gang) {
    return choice.ordersTasks() ? tasksOf(gang) : TaskTopology.NONE;
  }

  /** One that leaves plain packing as it is. */
  public Scorecard plainScorecardFor(Pod pod) {
    return new Scorecard(pod, List.of(), NodeGroups.NONE, Set.of(), plainPacking, true);
  }

  /** For pods like this member of the gang, which are or are not beyond its minimum. */
  public Scorecard scorecardFor(Gang gang, Pod pod, boolean isSurplus) {
    Queue queue = gang.queue();
    Placement placement = queue == null ? null : placementOf(queue);
    Preferences preferences = pod.shape().spec().preferences();
    Map<Score, NodeScore> byLoad = loadScoresFor(placement, preferences.strategy());
    if (choice.avoidsStranding() && placement != Placement.SPREAD) {
      byLoad.computeIfPresent(Score.BINPACK, (_, packing) -> stranding.over(packing, pod));
    }
    List<Criterion> criteria = new ArrayList<>();
    byLoad.forEach((score, figure) -> {
      int weight =
          score == Score.BINPACK && placement != null ? leaningWeight : choice.weightOf(score);
      criteria.add(
          Criterion.of(Basis.LOAD, weight, Scale.AS_READ, node -> figure.of(pod.request(), node)));
    });
    if (placement != Placement.SPREAD && !gang.wantsCloseness(pod) && packsDomains()) {
      criteria.add(
          new Criterion(
              Basis.DOMAINS,
              choice.weightOf(Score.DOMAINS),
              Scale.AS_READ,
              _ ->
                  new DomainGauge(
                      topology.tree(),
                      domainLoads,
                      pod.request(),
                      byLoad.containsKey(Score.BINPACK))));
    }
    addDrawbacks(criteria, preferences, isSurplus);
    addConditions(criteria, pod);
    addNodeWishes(criteria, preferences);
    addPodWishes(criteria, gang, pod);
    addCardWishes(criteria, pod);
    addAlignment(criteria, pod);
    addExtensions(criteria, pod);
    Shards.Shard shard = pod.shape().shard();
    return new Scorecard(
        pod,
        criteria,
        queue == null ? NodeGroups.NONE : queue.nodeGroups().affinity(),
        shard.mode() == Shards.Mode.SOFT || gang.isBeingRepaired() ? shard.nodes() : Set.of(),
        plainPacking,
        byLoad.values().stream().allMatch(plainPacking::equals)
            && !weighsCardsOf(pod)
            && !weighsAlignmentOf(pod));
  }

  private Map<Score, NodeScore> loadScoresFor(
      @Nullable Placement placement, @Nullable ResourceStrategy podsOwn) {
    Map<Score, NodeScore> scores = new EnumMap<>(Score.class);
    scores.putAll(placement == null ? leanings : Map.of(Score.BINPACK, packing(placement)));
    if (podsOwn != null && isOn(Score.RESOURCE_STRATEGY)) {
      scores.put(Score.RESOURCE_STRATEGY, loads.following(podsOwn));
    }
    if (isOn(Score.SCARCE_RESOURCES)) {
      scores.put(Score.SCARCE_RESOURCES, loads.avoiding(choice.scarceResources()));
    }
    return scores;
  }

  private void addDrawbacks(List<Criterion> criteria, Preferences preferences, boolean isSurplus) {
    if (inventory.hasSpotNodes()) {
      criteria.add(
          Criterion.of(
              Basis.DRAWBACKS,
              weightOverPacking(),
              Scale.AS_READ,
              node -> Inventory.specOf(node).drawbacks().spot() == isSurplus ? 1 : 0));
    }
    if (inventory.hasSoftTaints()) {
      int weight = choice.weightOf(Score.SOFT_TAINTS);
      add(criteria, Basis.DRAWBACKS, weight, Scale.BELOW_HIGHEST, preferences.softTaints());
    }
  }

  private void addConditions(List<Criterion> criteria, Pod pod) {
    LoadPolicy.Weights weights = cluster.nodes().loadPolicy().weights();
    if (weights.score() > 0) {
      criteria.add(
          Criterion.of(
              Basis.CONTENTS,
              weights.score(),
              Scale.AS_READ,
              node -> loads.leastUsed(pod, node, weights)));
    }
    Zones zones = cluster.nodes().zones();
    if (zones.lending() != null
        && zones.lending().isPreferred()
        && !zones.open().isEmpty()
        && pod.isRevocable()) {
      criteria.add(
          Criterion.of(
              Basis.LABELS,
              weightOverPacking(),
              Scale.AS_READ,
              node -> zones.of(node) == null ? 0 : 1));
    }
  }

  /** What a preference must weigh so that packing never outweighs it. */
  private int weightOverPacking() {
    return leaningWeight + (packsDomains() ? choice.weightOf(Score.DOMAINS) : 0);
  }

  private void addNodeWishes(List<Criterion> criteria, Preferences preferences) {
    int weight = choice.weightOf(Score.NODE_AFFINITY);
    add(criteria, Basis.LABELS, weight, Scale.OF_HIGHEST, preferences.nodeAffinity());
    add(criteria, Basis.LABELS, 1, Scale.IN_POINTS, preferences.points());
    if (isOn(Score.IMAGE_LOCALITY) && inventory.hasAnyOf(preferences.images())) {
      criteria.add(
          Criterion.of(
              Basis.CONTENTS,
              choice.weightOf(Score.IMAGE_LOCALITY),
              Scale.AS_READ,
              node -> inventory.localityOf(preferences.images(), node)));
    }
  }

  private void addPodWishes(List<Criterion> criteria, Gang gang, Pod pod) {
    if (isOn(Score.POD_AFFINITY) && CompanyGauge.mattersTo(pod, cluster)) {
      criteria.add(
          new Criterion(
              Basis.CONTENTS,
              choice.weightOf(Score.POD_AFFINITY),
              Scale.OVER_RANGE,
              _ -> new CompanyGauge(cluster, pod)));
    }
    List<SpreadRule> spread = pod.shape().spec().preferences().spread();
    if (isOn(Score.TOPOLOGY_SPREAD) && !spread.isEmpty()) {
      criteria.add(
          new Criterion(
              Basis.CONTENTS,
              choice.weightOf(Score.TOPOLOGY_SPREAD),
              SpreadGauge.scaleFor(spread),
              field -> new SpreadGauge(cluster, spread, field)));
    }
    TaskTopology tasks = tasksOf(gang);
    String task = Objects.requireNonNull(pod.spec().membership()).role();
    if (isOn(Score.TASK_TOPOLOGY) && tasks.hasWishesFor(task)) {
      criteria.add(
          new Criterion(
              Basis.CONTENTS,
              choice.weightOf(Score.TASK_TOPOLOGY),
              Scale.AS_READ,
              _ -> new TaskGauge(gang, tasks, task, pod)));
    }
  }

  private void addCardWishes(List<Criterion> criteria, Pod pod) {
    CardOrder order = cluster.nodes().cardOrder();
    if (weighsCardsOf(pod)) {
      criteria.add(
          Criterion.of(
              pod.cardWish().isParticular() ? Basis.CONTENTS : Basis.LOAD,
              choice.weightOf(Score.CARDS),
              Scale.AS_READ,
              node -> node.cards().likingFor(Spot.on(node, pod, order).grant(), order)));
    }
    if (pod.cardWish().takesSeveralCards()) {
      // A slow link costs a job more than any packing gains.
      int weight = 10 * (leaningWeight + choice.weightOf(Score.CARDS));
      criteria.add(
          Criterion.of(
              Basis.CONTENTS,
              weight,
              Scale.OF_HIGHEST,
              node -> node.cards().weakestLinkOf(Spot.on(node, pod, order).grant())));
    }
  }

  private boolean weighsCardsOf(Pod pod) {
    return isOn(Score.CARDS) && !pod.cardWish().isEmpty();
  }

  private void addAlignment(List<Criterion> criteria, Pod pod) {
    if (weighsAlignmentOf(pod)) {
      criteria.add(
          Criterion.of(
              Basis.LOAD,
              choice.weightOf(Score.NUMA),
              Scale.AS_READ,
              node -> node.numa().alignmentOf(pod.numaWish())));
    }
  }

  private boolean weighsAlignmentOf(Pod pod) {
    return isOn(Score.NUMA)
        && !pod.numaWish().isEmpty()
        && !cluster.nodes().withTopologyPolicy().isEmpty();
  }

  private void addExtensions(List<Criterion> criteria, Pod pod) {
    Extension.Task task = Filters.taskOf(pod);
    for (Extension extension : extensions) {
      if (task != null && extension.scores()) {
        criteria.add(
            Criterion.of(
                Basis.CONTENTS,
                1,
                Scale.IN_POINTS,
                node ->
                    extension.points(
                        task,
                        Inventory.specOf(node),
                        cluster.resources().resourcesOf(node.used()))));
      }
    }
  }

  private static void add(
      List<Criterion> criteria, Basis basis, int weight, Scale scale, NodePreference preference) {
    if (weight > 0 && !preference.equals(NodePreference.NONE)) {
      criteria.add(
          Criterion.of(basis, weight, scale, node -> preference.of(Inventory.specOf(node))));
    }
  }

  private boolean packsDomains() {
    return isOn(Score.DOMAINS) && !topology.tree().domains().isEmpty();
  }

  private boolean isOn(Score score) {
    return choice.weightOf(score) > 0;
  }

  private NodeScore packing(Placement placement) {
    return new Packing(cluster.resources(), choice.packingWeights(), placement);
  }

  /** The queue's own, or else that of its nearest ancestor that has one. */
  private static @Nullable Placement placementOf(Queue queue) {
    for (Queue each : queue.lineage()) {
      if (each.conduct().placement() != null) {
        return each.conduct().placement();
      }
    }
    return null;
  }

  private static TaskTopology tasksOf(Gang gang) {
    GroupSpec spec = gang.spec();
    return spec == null ? TaskTopology.NONE : spec.tasks();
  }
}
