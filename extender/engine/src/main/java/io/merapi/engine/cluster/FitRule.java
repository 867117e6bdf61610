package io.merapi.engine.cluster;

import io.merapi.engine.device.CardSearch;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.HostPort;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules that decide whether one more pod fits a node, with kube-scheduler's meanings. */
public enum FitRule {
  /** Selectors, node affinity, taints and the node affinity of volumes. */
  NODE_RULE,
  /** The node is in its hard shard. No running gang is lost for that, so a repair is exempt. */
  SHARD,
  /** A node that is lent by the hour takes only revocable pods, and only in those hours. */
  ZONE,
  /** The node-group affinity of the pod's queue. */
  NODE_GROUP,
  AMOUNTS,
  /** The measured load, with the estimates for new pods, is within the limits. */
  LOAD,
  /** Room that is kept for other gangs stays free. */
  NOT_KEPT,
  /** Shared GPUs have the shares, memory, cores and slices. */
  CARDS,
  /** kube-scheduler would find devices for its ResourceClaims. */
  DEVICES,
  /** The node's totals hold with what the cards come to. */
  CARD_MEMORY,
  NODE_GROUP_LIMIT,
  /** The queue's limits hold with what the cards come to, which is known only here. */
  QUEUE_LIMIT,
  HOST_PORTS,
  ANTI_AFFINITY,
  NOT_REFUSED,
  /** The filters of third parties' policies. */
  POLICY,
  /** The kubelet's topology manager admits it, and every pod in flight, in any order. */
  NUMA,
  /** CPU and memory stay free in proportion to idle devices. */
  PROPORTION,
  AFFINITY,
  SPREAD;

  private static final List<FitRule> IN_ORDER = List.of(values());

  public static boolean fits(Pod pod, Node node) {
    return firstBroken(pod, node) == null;
  }

  public static boolean fits(Spot spot) {
    return firstBroken(spot.pod(), spot.node(), spot.grant()) == null;
  }

  /**
   * Whether the pod fits now, or might once more pods are placed. Placing pods can satisfy
   * proportions, affinity and spread, but mends no other rule.
   */
  public static boolean mightFit(Pod pod, Node node) {
    return canMend(firstBroken(pod, node));
  }

  /**
   * Whether a planned pod, once lifted, fits its spot beside those that were placed after it. So it
   * leaves out what holds only in the order of placing.
   */
  public static boolean stillFits(Spot spot) {
    Pod pod = spot.pod();
    return spot.node().cards().couldBear(pod.cardWish(), spot.grant())
        && (!spot.grant().hasAForecast() || DEVICES.holds(pod, spot.node(), null))
        && IN_ORDER.stream()
            .filter(rule -> rule != CARDS && rule != LOAD && rule != DEVICES && !canMend(rule))
            .allMatch(rule -> rule.holds(pod, spot.node(), spot.grant()));
  }

  /** Whether the pod's affinity and spread allow its spot, with the pods that are placed now. */
  public static boolean suitsItsPeers(Spot spot) {
    return hasItsCompany(spot.pod(), spot.node()) && staysEven(spot.pod(), spot.node());
  }

  public static @Nullable FitRule firstBroken(Pod pod, Node node) {
    return firstBroken(pod, node, null);
  }

  /** What a pod would take of a node whose cards it fits. */
  public static Amounts amountsOn(Node node, Pod pod) {
    return amountsOn(node, pod, null);
  }

  private static boolean canMend(@Nullable FitRule broken) {
    return broken == null || broken == PROPORTION || broken == AFFINITY || broken == SPREAD;
  }

  /** With no grant given, the pod gets the cards that placing it would choose. */
  private static @Nullable FitRule firstBroken(Pod pod, Node node, @Nullable Grant given) {
    for (FitRule rule : IN_ORDER) {
      if (!rule.holds(pod, node, given)) {
        return rule;
      }
    }
    return null;
  }

  private boolean holds(Pod pod, Node node, @Nullable Grant given) {
    Tenant tenant = pod.tenant();
    return switch (this) {
      case NODE_GROUP -> tenant == null || tenant.objection(node) == null;
      case CARDS -> pod.cardWish().isEmpty() || hasCards(pod, node, given);
      case DEVICES -> node.devices().fit(pod.claimWish());
      case CARD_MEMORY ->
          !pod.shape().mayTakeMore() || node.roomFor(amountsOn(node, pod, given)) > 0;
      case NODE_GROUP_LIMIT ->
          tenant == null
              || !tenant.hasNodeGroupLimits()
              || tenant.overrun(amountsOn(node, pod, given), node) == null;
      case QUEUE_LIMIT ->
          tenant == null
              || (pod.cardWish().isEmpty() && pod.claimWish().isEmpty())
              || tenant.overrun(amountsOn(node, pod, given)) == null;
      case NOT_KEPT -> node.hasRoomBesideKept(pod.request());
      case NODE_RULE -> pod.shape().mayUse(node);
      case SHARD -> pod.suitsItsShardOn(node);
      case ZONE -> pod.shape().zones().admit(pod.isRevocable(), node);
      case LOAD -> pod.bearsTheHeatOf(node);
      case NOT_REFUSED -> !pod.refusedNodes().get(node.slot());
      case POLICY -> pod.shape().filter().objection(pod, node) == null;
      case NUMA -> node.numa().admit(pod.numaWish());
      case PROPORTION -> pod.shape().filter().imbalance(pod, node) == null;
      case AMOUNTS -> node.roomFor(pod.request()) > 0;
      case HOST_PORTS -> portsAreFree(pod, node);
      case ANTI_AFFINITY -> nobodyObjects(pod, node);
      case AFFINITY -> hasItsCompany(pod, node);
      case SPREAD -> staysEven(pod, node);
    };
  }

  private static boolean hasCards(Pod pod, Node node, @Nullable Grant given) {
    CardSearch search = node.searchCardsFor(pod);
    return given == null ? search.fits() : search.accepts(given);
  }

  private static Amounts amountsOn(Node node, Pod pod, @Nullable Grant given) {
    if (!pod.shape().mayTakeMore()) {
      return pod.request();
    }
    return given == null
        ? Spot.on(node, pod, pod.shape().cardOrder()).amounts()
        : pod.shape().requestWith(given);
  }

  private static boolean portsAreFree(Pod pod, Node node) {
    for (HostPort wanted : pod.shape().spec().hostPorts()) {
      for (Pod other : node.pods()) {
        if (other.shape().spec().hostPorts().stream().anyMatch(wanted::clashesWith)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean nobodyObjects(Pod pod, Node node) {
    for (Census census : pod.shape().antiAffinity()) {
      if (census.selectedBeside(node) > 0) {
        return false;
      }
    }
    for (Census census : pod.countedIn()) {
      if (census.hasObjectorBeside(node)) {
        return false;
      }
    }
    return true;
  }

  private static boolean hasItsCompany(Pod pod, Node node) {
    boolean accompanied = true;
    // The first of a set of pods that want each other's company may go anywhere.
    boolean isFirst = true;
    for (Census census : pod.shape().affinity()) {
      if (node.label(census.topologyKey()) == null) {
        return false;
      }
      accompanied &= census.selectedBeside(node) > 0;
      isFirst &= census.selectsNobody() && pod.countedIn().contains(census);
    }
    return accompanied || isFirst;
  }

  private static boolean staysEven(Pod pod, Node node) {
    for (Shape.Spread spread : pod.shape().spread()) {
      Census census = spread.census();
      int count = census.selectedBeside(node) + (pod.countedIn().contains(census) ? 1 : 0);
      if (node.label(census.topologyKey()) == null
          || count - census.lowestCount(spread.rule().minDomains()) > spread.rule().maxSkew()) {
        return false;
      }
    }
    return true;
  }
}
