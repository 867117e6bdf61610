package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/**
 * When a pod began, and what is known of its end, in milliseconds.
 *
 * @param startedAt null until it is bound
 * @param activeDeadline how long after its start the kubelet stops it, or null
 * @param goneBy for a terminating pod, when its grace period ends
 * @param endless whether its containers are always restarted, so that it never ends by itself
 */
public record PodTimes(
    @Nullable Long startedAt,
    @Nullable Long activeDeadline,
    @Nullable Long goneBy,
    boolean endless) {
  public static final PodTimes UNKNOWN = new PodTimes(null, null, null, false);
}
