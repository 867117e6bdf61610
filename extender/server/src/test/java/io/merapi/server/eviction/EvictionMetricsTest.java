package io.merapi.server.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.engine.protocol.Decision.Ground;
import io.merapi.engine.protocol.Decision.Victim;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodRef;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class EvictionMetricsTest {
  private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");

  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private final EvictionMetrics metrics = new EvictionMetrics(registry, InstantSource.fixed(NOW));

  @Test
  void lostWorkIsTheGpusOfEachEvictedPodTimesHowLongItRan() {
    metrics.countOutcome(
        new Order.Outcome(
            Map.of(
                victim("whole", Ground.RECLAIM, 8), pod("Running", 100),
                victim("share", Ground.RECLAIM, 0.25), pod("Running", 40),
                victim("pulling", Ground.RECLAIM, 8), pod("Pending", 100),
                victim("ahead", Ground.RECLAIM, 8), pod("Running", -5),
                victim("survivor", Ground.RELEASE, 2), pod("Running", 30)),
            List.of(victim("spared", Ground.PREEMPT, 8)),
            Optional.empty()));

    assertThat(List.of("reclaim", "release", "preempt"))
        .map(action ->
            registry.get("merapi_lost_gpu_seconds").tag("action", action).counter().count())
        .containsExactly(810.0, 60.0, 0.0);
  }

  private static Victim victim(String name, Ground ground, double gpus) {
    return new Victim(new PodRef(name, "team", name), new GroupRef("team", name), ground, "", gpus);
  }

  private static Pod pod(String phase, long secondsSinceBinding) {
    return new PodBuilder()
        .withNewStatus()
        .withPhase(phase)
        .addNewCondition()
        .withType("PodScheduled")
        .withStatus("True")
        .withLastTransitionTime(NOW.minusSeconds(secondsSinceBinding).toString())
        .endCondition()
        .endStatus()
        .build();
  }
}
