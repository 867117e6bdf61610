package io.merapi.engine.world;

import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Extension;
import io.merapi.engine.spec.Lending;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.Policy;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A policy in the making, which starts as the shipped one. */
public final class PolicyDraft {
  private final Set<Policy.Feature> features = EnumSet.copyOf(Policy.DEFAULT.features());
  private Policy.Sharing sharing = Policy.DEFAULT.sharing();
  private EvictionPolicy eviction = Policy.DEFAULT.eviction();
  private int reservations = Policy.DEFAULT.reservations();
  private Defragmentation defragmentation = Policy.DEFAULT.defragmentation();
  private long headStart = Policy.DEFAULT.headStart();
  private @Nullable Long slaWaitingTime;
  private @Nullable Double overcommitFactor;
  private @Nullable Long usageHalfLife;
  private NodeChoice nodeChoice = NodeChoice.DEFAULT;
  private LoadPolicy loads = LoadPolicy.OFF;
  private @Nullable Lending lending;
  private List<Extension> extensions = List.of();

  private PolicyDraft() {}

  public static PolicyDraft shipped() {
    return new PolicyDraft();
  }

  public static PolicyDraft withoutEviction() {
    return shipped().without(Policy.Feature.PREEMPT, Policy.Feature.RECLAIM);
  }

  public static PolicyDraft only(Policy.Feature... wanted) {
    return shipped().without(Policy.Feature.values()).with(wanted);
  }

  public PolicyDraft with(Policy.Feature... added) {
    features.addAll(List.of(added));
    return this;
  }

  public PolicyDraft without(Policy.Feature... removed) {
    features.removeAll(Set.of(removed));
    return this;
  }

  public PolicyDraft sharing(Policy.Sharing value) {
    sharing = value;
    return this;
  }

  public PolicyDraft evictionMode(EvictionPolicy.Mode mode) {
    eviction = new EvictionPolicy(mode, eviction.podsPerMinute(), eviction.repairTimeout());
    return this;
  }

  public PolicyDraft evictingEachMinute(int pods) {
    eviction = new EvictionPolicy(eviction.mode(), pods, eviction.repairTimeout());
    return this;
  }

  public PolicyDraft reservations(int count) {
    reservations = count;
    return this;
  }

  public PolicyDraft headStart(long milliseconds) {
    headStart = milliseconds;
    return this;
  }

  public PolicyDraft defragmentation(Defragmentation value) {
    defragmentation = value;
    return this;
  }

  public PolicyDraft slaWaitingTime(long milliseconds) {
    slaWaitingTime = milliseconds;
    return this;
  }

  public PolicyDraft overcommitFactor(double factor) {
    overcommitFactor = factor;
    return this;
  }

  public PolicyDraft usageHalfLife(long milliseconds) {
    usageHalfLife = milliseconds;
    return this;
  }

  public PolicyDraft nodeChoice(NodeChoice choice) {
    nodeChoice = choice;
    return this;
  }

  public PolicyDraft packingWeights(Map<String, Integer> weights) {
    return nodeChoice(
        new NodeChoice(
            nodeChoice.weights(),
            weights,
            nodeChoice.avoidsStranding(),
            nodeChoice.strategy(),
            nodeChoice.scarceResources(),
            nodeChoice.proportions(),
            nodeChoice.domains(),
            nodeChoice.ordersTasks()));
  }

  public PolicyDraft loads(LoadPolicy value) {
    loads = value;
    return this;
  }

  public PolicyDraft lending(Lending value) {
    lending = value;
    return this;
  }

  public PolicyDraft extendedBy(Extension extension) {
    extensions = List.of(extension);
    return this;
  }

  public Policy build() {
    return new Policy(
        Set.copyOf(features),
        sharing,
        eviction,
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
