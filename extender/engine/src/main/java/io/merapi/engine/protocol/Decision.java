package io.merapi.engine.protocol;

import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.Loan;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something that the engine wants done, or said. */
public sealed interface Decision {
  /**
   * Point kube-scheduler at this node, and let the pod through its gate. A pod of the direct lane
   * needs neither, and is at the barrier already.
   */
  record Nominate(PodRef pod, String node) implements Decision {}

  /** Take the nomination back, and fail the pod's bind call if one is held. */
  record Withdraw(PodRef pod, String reason) implements Decision {}

  /**
   * Bind these pods, which have all reached the barrier.
   *
   * @param likeness null unless any gang with the same could use their room just as well
   */
  record Bind(List<Placement> placements, @Nullable Likeness likeness) implements Decision {}

  /** All that decides where the pods of a plain gang can go. */
  record Likeness(String queue, ShapeSpec shape) {}

  /**
   * Evict all of these pods, or if one is refused, as few as possible.
   *
   * @param gang the one that gets their room, or where there is none their own
   * @param dryRun whether only to say so
   */
  record Evict(GroupRef gang, List<Victim> victims, boolean dryRun) implements Decision {}

  /** Store this, for the next process. */
  record StoreUsage(UsageHistory history) implements Decision {}

  /**
   * Show an autoscaler these pods of a gang, and no others of it. Each inner list is of like pods.
   *
   * @param minimum all that its minimum lacks, or nothing once that is placed
   */
  record Demand(GroupRef group, List<List<PodRef>> minimum, List<List<PodRef>> surplus)
      implements Decision {
    public boolean isEmpty() {
      return minimum.isEmpty() && surplus.isEmpty();
    }
  }

  /** Tell a pod why it waits. */
  record PodWaits(PodRef pod, String message) implements Decision {}

  /**
   * The status that a PodGroup should have.
   *
   * @param whole whether its minimum is placed, so that any reason is about its extra members
   */
  record GroupReport(
      GroupRef group,
      String uid,
      GroupPhase phase,
      int running,
      int succeeded,
      int failed,
      boolean whole,
      @Nullable Reason reason,
      @Nullable Booking booking)
      implements Decision {}

  /** The status that a HyperNode should have. */
  record DomainReport(String name, int nodeCount, List<String> faults) implements Decision {}

  /**
   * What the status of a Queue should show, sent when it changes.
   *
   * @param allocated what the bound pods of the queue and those below it hold
   * @param faults what is inconsistent about it, and what was done about that
   */
  record QueueReport(String name, Resources allocated, List<String> faults) implements Decision {}

  /** One pod on one node, with the cards and the loans that its binding must record. */
  record Placement(PodRef pod, String node, Grant grant, Set<Loan> loans) {}

  /**
   * One pod to evict.
   *
   * @param message why, as words that can follow "evicted", such as "for PodGroup research/train,
   *     which has a higher priority"
   * @param gpus how many it holds, where a share of a card is a fraction
   */
  record Victim(PodRef pod, GroupRef group, Ground ground, String message, double gpus) {}

  /** The right by which a pod is evicted. */
  enum Ground {
    PREEMPT,
    RECLAIM,
    /** It borrowed reserved room. */
    RECALL,
    /** Its gang is broken, and could not be repaired. */
    RELEASE,
    /** A card that it runs on has failed. */
    CARD_FAULT,
    /** It has a place elsewhere, and its room lets a gang start. */
    MOVE,
    /** It has a place elsewhere, and its going frees a node or a rack. */
    CONSOLIDATE,
    /** It has a place on a cool node, and its own is hot. */
    RESCHEDULE,
    /** The hours for which its node was lent have ended. */
    DRAIN;

    /** Whether the pod goes to make room for another gang. */
    public boolean hasAWinner() {
      return this == PREEMPT || this == RECLAIM || this == RECALL || this == MOVE;
    }
  }
}
