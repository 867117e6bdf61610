package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/**
 * What a PodGroup says about time and eviction. Times are in milliseconds.
 *
 * @param runningEstimate how long it expects to run once started, or null
 * @param slaWaitingTime how long it may wait, from its creation, before it goes first, or null
 * @param preemptable false if it is marked as never to be evicted
 * @param mayEvictOthers false if its priority class never preempts
 * @param minAvailable how many of its pods must be left running by any eviction, or null
 * @param maxUnavailable how many may be down after one, or null
 * @param mayGrow whether a controller raises its minimum to scale it up, while its pods work on
 * @param dismissal why its queue no longer takes it, so that it may only be repaired, or null
 * @param rescheduledAt when a pod of it was first moved off a hot node, or null
 * @param heldUntil unless null, its minimum is not bound, and keeps its room until this time
 */
public record GroupTerms(
    @Nullable Long runningEstimate,
    @Nullable Long slaWaitingTime,
    boolean preemptable,
    boolean mayEvictOthers,
    @Nullable Count minAvailable,
    @Nullable Count maxUnavailable,
    boolean mayGrow,
    @Nullable String dismissal,
    @Nullable Long rescheduledAt,
    @Nullable Long heldUntil) {
  public static final GroupTerms DEFAULT =
      new GroupTerms(null, null, true, true, null, null, false, null, null, null);

  /** A number of pods, or a percentage of them. */
  public record Count(int value, boolean isPercentage) {
    /** A percentage is rounded up, as in Volcano. */
    public int of(int pods) {
      return isPercentage ? Math.ceilDiv(value * pods, 100) : value;
    }
  }
}
