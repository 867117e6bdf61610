package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy.Feature;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads {@code priority} and {@code sla}, which order the jobs. */
final class OrderPlugins {
  private OrderPlugins() {}

  /** Returns the SLA of groups that give none, in milliseconds. */
  static @Nullable Long read(Reading reading) {
    reading
        .takePlugin("priority")
        .ifPresent(plugin -> {
          reading.set(Feature.PRIORITY, plugin.switches().takeIsOn("enableJobOrder"));
          reading.set(Feature.PREEMPT_BY_PRIORITY, plugin.switches().takeIsOn("enablePreemptable"));
        });
    Optional<Plugin> sla = reading.takePlugin("sla");
    reading.set(Feature.SLA, sla.isPresent());
    Duration waitingTime =
        sla.flatMap(plugin -> plugin.arguments().take("sla-waiting-time"))
            .map(Field::duration)
            .orElse(null);
    if (waitingTime != null && !waitingTime.isPositive()) {
      reading.warn("sla-waiting-time of plugin sla is ignored, as it is not above 0");
      return null;
    }
    return waitingTime == null ? null : waitingTime.toMillis();
  }
}
