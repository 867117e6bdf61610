package io.merapi.engine.time;

/**
 * How long the engine waits for things, in milliseconds.
 *
 * @param bindTimeout the base time for a plan's members to reach the bind barrier
 * @param refusalGrace how long a refusal by kube-scheduler must stand, with no member making
 *     progress. It exceeds kube-scheduler's own back-off, so a refusal from a stale cache passes.
 * @param settle how long a gang waits before it is told why, so that passing states cost no writes
 * @param refresh how soon the amounts in reasons are looked at again after the cluster has changed
 */
public record Timing(long bindTimeout, long refusalGrace, long settle, long refresh) {
  public static final Timing DEFAULT = new Timing(30_000, 4_000, 500, 5_000);

  /** The chart gives kube-scheduler 15 minutes for a call, which no plan may outlast. */
  public static final long LONGEST_BIND_TIMEOUT = 14 * 60_000;

  private static final long TIME_FOR_EACH_MEMBER = 100;
  private static final long TIME_FOR_VOLUMES = 10 * 60_000;

  /** Longer than a reason takes to settle, so that even a first failure is explained. */
  private static final long FIRST_BACK_OFF = 1_000;

  private static final long LONGEST_BACK_OFF = 5 * 60_000;

  public Timing withBindTimeout(long timeout) {
    return new Timing(timeout, refusalGrace, settle, refresh);
  }

  public long timeToArrive(int members, boolean needsVolumes) {
    return bindTimeout + members * TIME_FOR_EACH_MEMBER + (needsVolumes ? TIME_FOR_VOLUMES : 0);
  }

  /** So long after a moment. The sum saturates, as users give the durations. */
  public static long after(long moment, long duration) {
    return duration > Long.MAX_VALUE - Math.max(0, moment) ? Long.MAX_VALUE : moment + duration;
  }

  /** The pause before a pod is planned again, after so many earlier failures. */
  public static long backOff(int earlierFailures) {
    return Math.min(LONGEST_BACK_OFF, FIRST_BACK_OFF << Math.min(earlierFailures, 16));
  }
}
