package io.merapi.engine.spec;

import java.util.Map;
import java.util.Set;

/**
 * What the scheduler configuration chooses.
 *
 * @param packingWeights each resource's weight in node choice, where it is not the default
 */
public record Policy(Set<Feature> features, Map<String, Integer> packingWeights) {
  public static final Policy DEFAULT = new Policy(Set.of(Feature.values()), Map.of());

  /** What can be switched off. Gangs, fit rules and queue limits cannot. */
  public enum Feature {
    /** Groups are admitted only within their queue's limit and the cluster's size. */
    ADMISSION,
    /** Pods are placed. */
    ALLOCATION,

    /** Within a queue, groups of higher priority go first. */
    PRIORITY,
    /** The queue that holds least for its weight goes first. */
    QUEUE_WEIGHTS
  }

  public boolean has(Feature feature) {
    return features.contains(feature);
  }
}
