package io.merapi.policy;

import java.util.Map;
import java.util.Optional;

/**
 * A policy, which implements any of the interfaces in here.
 *
 * <p>All scheduling waits while a hook runs, so it must be quick and never block. It is called on
 * one thread, any number of times, also about placements that never happen. It must give the same
 * answer to the same question, as a gang is not asked about again until something has changed.
 */
public interface SchedulingPolicy {
  /** Keeps pods off nodes. If it throws, the node is refused. */
  interface Filter extends SchedulingPolicy {
    /** Empty where the node will do, or else words that can follow "3 nodes with". */
    Optional<String> objection(TaskView task, NodeView node);
  }

  /** Chooses among the nodes that fit. If it throws, the node gets no points. */
  interface Scorer extends SchedulingPolicy {
    /**
     * Points to add to the node's score, where a built-in score of weight 1 spans 100.
     *
     * @param used what the node's pods request, planned ones included and this one not
     */
    double points(TaskView task, NodeView node, Map<String, Long> used);
  }

  /** Orders the gangs of one queue and one priority. If it throws, the gang goes last. */
  interface Ranker extends SchedulingPolicy {
    /** The lowest goes first. Gangs of equal rank go in their queue's own order. */
    long rank(GangView gang);
  }

  /** Keeps gangs from being admitted. If it throws, the gang is refused. */
  interface Admitter extends SchedulingPolicy {
    /** Empty to admit the gang, or else the reason to show to its owner. */
    Optional<String> refusal(GangView gang);
  }

  /** Protects gangs from eviction. If it throws, the victim is spared. */
  interface Protector extends SchedulingPolicy {
    /** Whether no pod of the victim may be evicted to make room for the claimant. */
    boolean spares(GangView victim, GangView claimant);
  }
}
