package io.merapi.colocation;

import io.merapi.colocation.cgroup.Cgroup;
import io.merapi.colocation.cgroup.Knob;
import io.merapi.colocation.cgroup.Wishes;
import io.merapi.colocation.config.Kind;
import io.merapi.colocation.config.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps the batch pods to the CPU that the services leave below a threshold. */
final class Throttle {
  private static final Duration RECOVERY_PERIOD = Duration.ofSeconds(10);

  /** Or a budget of nothing would never grow. */
  private static final double LEAST_BASE_OF_RECOVERY = 0.1;

  /** What a pod with no bound counts as when the budget is divided. */
  private static final long NOMINAL_MILLICORES = 1000;

  private double allowed = Double.NaN;
  private @Nullable Long budget;

  void note(long servicesCpu, long allocatable, Duration span, Settings.Throttling rules) {
    double left = Math.max(0, allocatable * rules.threshold() / 100.0 - servicesCpu);
    double growth =
        Math.max(allowed, LEAST_BASE_OF_RECOVERY * allocatable)
            * rules.recovery()
            / 100
            * span.toMillis()
            / RECOVERY_PERIOD.toMillis();
    allowed = Double.isNaN(allowed) ? left : Math.min(left, allowed + growth);
    if (budget == null || Math.abs(allowed - budget) * 100 >= (double) budget * rules.jitter()) {
      budget = Math.round(allowed);
    }
  }

  void forget() {
    allowed = Double.NaN;
    budget = null;
  }

  /** In millicores, or null until there has been a reading. */
  @Nullable Long budget() {
    return budget;
  }

  /** Takes the sum of {@link #weightOf} over the batch pods, which share in that proportion. */
  void wish(Resident resident, Cgroup pod, long totalWeight, Wishes wishes) {
    if (budget == null) {
      return;
    }
    long share = Math.round((double) budget * weightOf(resident) / totalWeight);
    long bound = resident.bound(Kind.CPU);
    if (bound > 0 && share >= bound) {
      return;
    }
    // Version 1 lets no container have more than its pod, so one with a limit could not start.
    boolean isByContainer =
        !pod.isVersion2() && resident.parts().stream().anyMatch(part -> part.limit("cpu") > 0);
    if (!isByContainer) {
      wishes.set(pod, Knob.CPU_QUOTA, pod.quotaFor(share));
    }
    List<Resident.Part> running =
        resident.parts().stream().filter(part -> part.cgroup() != null).toList();
    long weightOfAll = running.stream().mapToLong(part -> weightOf(part.bound(Kind.CPU))).sum();
    for (Resident.Part part : running) {
      long own = part.bound(Kind.CPU);
      long most = isByContainer ? Math.round((double) share * weightOf(own) / weightOfAll) : share;
      if (own > most || (own == 0 && isByContainer)) {
        Cgroup container = Objects.requireNonNull(part.cgroup());
        wishes.set(container, Knob.CPU_QUOTA, container.quotaFor(most));
      }
    }
  }

  static long weightOf(Resident resident) {
    return weightOf(resident.bound(Kind.CPU));
  }

  private static long weightOf(long bound) {
    return bound > 0 ? bound : NOMINAL_MILLICORES;
  }
}
