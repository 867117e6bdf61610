package io.merapi.colocation;

import io.merapi.colocation.config.Kind;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** The capacity that is worth lending: a part of what the node's owners have lately left unused. */
final class Spare {
  /** Use that rises is believed sooner than use that falls. */
  private static final int HASTE = 6;

  /** Each change makes the scheduler look at the node again. */
  private static final double LEAST_CHANGE = 0.1;

  private static final double LEAST_CHANGE_OF_THE_NODE = 0.02;
  private static final long MEBIBYTE = 1 << 20;

  private final int ratio;
  private final Duration smoothing;
  private final Map<Kind, Double> ownersUse = new EnumMap<>(Kind.class);

  Spare(int ratio, Duration smoothing) {
    this.ratio = ratio;
    this.smoothing = smoothing;
  }

  void note(Use use, Duration span) {
    for (Kind kind : Kind.values()) {
      ownersUse.merge(
          kind,
          (double) use.of(kind),
          (old, latest) ->
              latest
                  + (old - latest)
                      * Math.exp(
                          -(latest > old ? HASTE : 1.0) * span.toMillis() / smoothing.toMillis()));
    }
  }

  /** What to offer, which is what is on offer unless that is well off, or nothing is known yet. */
  long offer(Kind kind, long allocatable, long current) {
    Double used = ownersUse.get(kind);
    if (used == null) {
      return current;
    }
    long step = kind == Kind.CPU ? 10 : MEBIBYTE;
    long due = (long) (Math.max(0, allocatable - used) * ratio / 100) / step * step;
    double tolerance = Math.max(LEAST_CHANGE * current, LEAST_CHANGE_OF_THE_NODE * allocatable);
    return Math.abs(due - current) > tolerance ? due : current;
  }

  /** The CPUs that a pod has to itself, and that no batch pod could use however idle they are. */
  static long exclusiveCpuOf(Resident resident) {
    if (resident.pod().getStatus() == null
        || !"Guaranteed".equals(resident.pod().getStatus().getQosClass())) {
      return 0;
    }
    return resident.parts().stream()
        .filter(part ->
            part.cgroup() != null && 1000L * part.cgroup().countCpus() == part.request("cpu"))
        .mapToLong(part -> part.request("cpu"))
        .sum();
  }
}
