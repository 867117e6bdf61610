package io.merapi.controllers.cron;

import static java.util.Objects.requireNonNullElse;

import io.merapi.api.batch.CronJob;
import io.merapi.controllers.base.Times;
import io.merapi.kube.Watch;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows each CronJob's last run and last success, for alerts on one that has stopped. */
final class CronMetrics implements Watch.Listener<CronJob> {
  private final MeterRegistry registry;
  private final Map<String, List<Meter>> meters = new HashMap<>();

  CronMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  @Override
  public void changed(@Nullable CronJob before, @Nullable CronJob after) {
    if (before != null && after != null && before.getStatus().equals(after.getStatus())) {
      return;
    }
    String key = Watch.key(requireNonNullElse(after, before));
    Optional.ofNullable(meters.remove(key)).ifPresent(old -> old.forEach(registry::remove));
    if (after != null) {
      meters.put(
          key,
          Stream.concat(
                  show(
                      "merapi_cronjob_last_schedule_time_seconds",
                      after,
                      after.getStatus().lastScheduleTime()),
                  show(
                      "merapi_cronjob_last_successful_time_seconds",
                      after,
                      after.getStatus().lastSuccessfulTime()))
              .toList());
    }
  }

  private Stream<Meter> show(String name, CronJob cronJob, @Nullable String time) {
    return Times.parse(time).stream()
        .map(instant ->
            Gauge.builder(name, instant::getEpochSecond)
                .tag("cronjob_namespace", cronJob.getMetadata().getNamespace())
                .tag("cronjob_name", cronJob.getMetadata().getName())
                .register(registry));
  }
}
