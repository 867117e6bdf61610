package io.merapi.engine.spec;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler configuration chooses. Times are in milliseconds.
 *
 * @param reservations how many gangs may hold a reservation of nodes at once
 * @param headStart by how much a gang that is expected to be short counts as older, at most
 * @param slaWaitingTime for the groups that give none of their own, or null
 * @param overcommitFactor how far admitted groups may exceed the cluster's size, or null for no
 *     limit
 * @param usageHalfLife how fast past usage is forgotten, or null if only the present counts
 * @param lending null if no node is lent by the hour
 * @param extensions the third parties' policies that are turned on, in order
 */
public record Policy(
    Set<Feature> features,
    Sharing sharing,
    EvictionPolicy eviction,
    Defragmentation defragmentation,
    int reservations,
    long headStart,
    @Nullable Long slaWaitingTime,
    @Nullable Double overcommitFactor,
    @Nullable Long usageHalfLife,
    NodeChoice nodeChoice,
    LoadPolicy loads,
    @Nullable Lending lending,
    List<Extension> extensions) {

  /** What the shipped configuration says. */
  public static final Policy DEFAULT =
      new Policy(
          Set.of(
              Feature.ADMISSION,
              Feature.ALLOCATION,
              Feature.PRIORITY,
              Feature.QUEUE_ORDER,
              Feature.JOB_FAIRNESS,
              Feature.NAMESPACE_FAIRNESS,
              Feature.PREEMPT,
              Feature.PREEMPT_BY_PRIORITY,
              Feature.RECLAIM,
              Feature.NUMA),
          Sharing.PROPORTION,
          EvictionPolicy.DEFAULT,
          Defragmentation.DEFAULT,
          1,
          12 * 60 * 60_000,
          null,
          null,
          null,
          NodeChoice.DEFAULT,
          LoadPolicy.OFF,
          null,
          List.of());

  /** What can be switched. Gangs, fit rules, queue limits and what protects a pod cannot. */
  public enum Feature {
    /** Groups are admitted only within their queue's limit and the cluster's size. */
    ADMISSION,
    /** Groups are admitted only within their namespace's ResourceQuotas. */
    RESOURCE_QUOTA,
    /** A Job is admitted like any other group, whatever its templates say. */
    TEMPLATES_IGNORED,
    /** Pods are placed. */
    ALLOCATION,
    /** Within a queue, groups of higher priority go first. */
    PRIORITY,
    /** A group that has waited beyond its SLA goes first. Any tenant can give a group one. */
    SLA,
    /** Queues go by their priority and their shares. */
    QUEUE_ORDER,
    /** Unless its queue says otherwise, the job that holds least goes first. */
    JOB_FAIRNESS,
    /** Unless a queue says otherwise, the namespace that holds least for its weight goes first. */
    NAMESPACE_FAIRNESS,
    /** A gang may evict others of its own queue. */
    PREEMPT,
    /** Among those are gangs of lower priority, and not only surplus members and borrowers. */
    PREEMPT_BY_PRIORITY,
    /** A gang may evict those of other queues. */
    RECLAIM,
    /** Pods may be evicted for the state of their nodes, with no gang waiting. */
    SHUFFLE,
    /** A queue with no affinity keeps off the nodes that are in a node group. */
    NODE_GROUPS_EXCLUSIVE,
    /** No queue uses the nodes that are in no node group. */
    NODE_GROUPS_STRICT,
    /** Gangs that lack only nodes are shown to an autoscaler, and the cluster's size bars none. */
    AUTOSCALING,
    /** A container takes the card with the fewest sharers, and not the fullest. */
    SPREAD_CARDS,
    /** No pod goes where the kubelet's topology manager might refuse it. */
    NUMA,
    /** Pods on a card that has failed are evicted, where a controller will make them again. */
    EVICT_ON_CARD_FAULT
  }

  /** How the queues share the cluster. */
  public enum Sharing {
    /** Nothing is anyone's share, so nothing is reclaimed. */
    NONE,
    /** By weight, for each resource. */
    PROPORTION,
    /** By the amounts that each deserves. */
    CAPACITY,
    /** By weight and dominant resource, down the tree. */
    HIERARCHICAL_DRF
  }

  /** Why some third party's policy will not have the group admitted, or null. */
  public @Nullable String refusalOf(GroupSpec group) {
    return extensions.stream()
        .map(it -> it.refusal(group))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  public List<Long> ranksOf(GroupSpec group) {
    return extensions.stream().map(it -> it.rank(group)).toList();
  }

  public boolean has(Feature feature) {
    return features.contains(feature);
  }

  public Policy choosing(NodeChoice choice, List<Extension> newExtensions) {
    return new Policy(
        features,
        sharing,
        eviction,
        defragmentation,
        reservations,
        headStart,
        slaWaitingTime,
        overcommitFactor,
        usageHalfLife,
        choice,
        loads,
        lending,
        newExtensions);
  }

  public Policy withEviction(EvictionPolicy.Mode mode) {
    return new Policy(
        features,
        sharing,
        new EvictionPolicy(mode, eviction.podsPerMinute(), eviction.repairTimeout()),
        defragmentation,
        reservations,
        headStart,
        slaWaitingTime,
        overcommitFactor,
        usageHalfLife,
        nodeChoice,
        loads,
        lending,
        extensions);
  }
}
