package io.merapi.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.protocol.Reason.Cause;
import io.merapi.engine.protocol.Usage;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.TaskTopology;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ClusterMetricsTest {
  private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");
  private static final Resources GPUS = new Resources(Map.of("nvidia.com/gpu", 8L));

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final WaitMetrics waits = new WaitMetrics(registry, InstantSource.fixed(NOW));
  private final ClusterMetrics metrics = new ClusterMetrics(registry, waits);

  @Test
  void anUnlimitedResourceHasNoCapacityAndOnlyADeservingQueueCanBeOverused() {
    assertThat(scrape(List.of(queue("team", GPUS), queue("ranked", Resources.NONE)), List.of()))
        .contains(
            "volcano_queue_capacity_scalar_resources{queue_name=\"team\",resource=\"nvidia.com/gpu\"} 8000.0",
            "volcano_queue_allocated_milli_cpu{queue_name=\"team\"} 0.0",
            "volcano_queue_overused{queue_name=\"team\"} 1.0")
        .noneMatch(line -> line.startsWith("volcano_queue_capacity_milli_cpu"))
        .noneMatch(line -> line.startsWith("volcano_queue_overused{queue_name=\"ranked\""));
  }

  @Test
  void aWaitRunsFromTheConditionAndNotFromTheGroupsCreation() {
    PodGroup evicted = podGroup(NOW.minusSeconds(90).toString());
    waits.note(null, evicted);
    assertThat(scrapeTeam(gang("train", 0, 0, Cause.NO_ROOM)))
        .contains(
            "merapi_queue_longest_wait_seconds{queue_name=\"team\"} 90.0",
            "merapi_queue_waiting_gangs{cause=\"no_room\",queue_name=\"team\"} 1.0",
            "merapi_queue_waiting_gangs{cause=\"queue_limit\",queue_name=\"team\"} 0.0");

    waits.countPlaced(evicted);
    waits.note(evicted, null);
    assertThat(scrapeTeam(gang("train", 0, 1, null)))
        .contains(
            "merapi_queue_longest_wait_seconds{queue_name=\"team\"} 0.0",
            "merapi_gang_wait_seconds_sum{queue_name=\"team\"} 90.0",
            "volcano_e2e_job_scheduling_latency_milliseconds_sum 3600000.0");
  }

  @Test
  void aConditionWithAnUnreadableTimeIsNoWait() {
    waits.note(null, podGroup("yesterday"));

    assertThat(scrapeTeam(gang("train", 0, 0, Cause.NO_ROOM)))
        .contains("merapi_queue_longest_wait_seconds{queue_name=\"team\"} 0.0");
  }

  @Test
  void seriesGoWithTheirQueueAndGang() {
    waits.countPlaced(podGroup(NOW.toString()));
    assertThat(scrapeTeam(gang("train", 0, 1, null))).anyMatch(line -> line.contains("\"train\""));

    assertThat(scrape(List.of(), List.of()))
        .noneMatch(line -> line.contains("\"team\"") || line.contains("\"train\""));
  }

  @Test
  void onlyTheOldestThatWaitAndTheLargestOthersHaveSeries() {
    List<Usage.OfGang> gangs = new ArrayList<>();
    for (int number = 0; number <= GangMetrics.SHOWN_OF_EACH_KIND; number++) {
      gangs.add(gang("waits-" + number, -number, 0, Cause.NO_ROOM));
      gangs.add(gang("runs-" + number, number, number / 1e6, null));
    }

    List<String> lines = scrape(List.of(queue("team", GPUS)), gangs);

    assertThat(lines)
        .contains(
            "merapi_gangs_not_shown 2.0",
            "merapi_queue_waiting_gangs{cause=\"no_room\",queue_name=\"team\"} 501.0")
        .noneMatch(line -> line.contains("\"waits-0\"") || line.contains("\"runs-0\""));
    assertThat(lines).filteredOn(line -> line.startsWith("volcano_job_share{")).hasSize(1000);
  }

  @Test
  void aCardThatIsListedTwiceIsShownOnce() {
    CardSpec card = new CardSpec("GPU-0", "A30", 10, 24, true, null);
    Usage.SharedNode node = new Usage.SharedNode("host", List.of(card, card), List.of());

    metrics.refresh(() -> new Usage(List.of(), List.of(), List.of(), List.of(), List.of(node)));

    assertThat(registry.scrape().lines())
        .containsOnlyOnce(
            "volcano_vgpu_device_memory_limit{NodeName=\"host\",devID=\"GPU-0\"} 24.0");
  }

  private List<String> scrapeTeam(Usage.OfGang gang) {
    return scrape(List.of(queue("team", GPUS)), List.of(gang));
  }

  private List<String> scrape(List<QueueUsage> queues, List<Usage.OfGang> gangs) {
    metrics.refresh(() -> new Usage(queues, List.of(), gangs, List.of(), List.of()));
    return registry.scrape().lines().toList();
  }

  private static QueueUsage queue(String name, Resources deserved) {
    return new QueueUsage(
        name, 1, 1, 2, GPUS, GPUS, deserved, GPUS, GPUS, Resources.NONE, Map.of(), 0);
  }

  private static Usage.OfGang gang(
      String name, long createdAt, double share, @Nullable Cause cause) {
    GroupSpec spec =
        new GroupSpec(
            new GroupRef("lab", name),
            name,
            createdAt,
            "team",
            0,
            1,
            Map.of(),
            Resources.NONE,
            null,
            List.of(),
            GroupTerms.DEFAULT,
            TaskTopology.NONE,
            Map.of(),
            null,
            null,
            null);
    return new Usage.OfGang(spec, share, 0, cause, false, null);
  }

  private static PodGroup podGroup(String unschedulableSince) {
    return new KubernetesSerialization()
        .unmarshal(
            """
            metadata: {namespace: lab, name: train, creationTimestamp: "2026-01-01T11:00:00Z"}
            spec: {queue: team}
            status:
              conditions: [{type: Unschedulable, status: "True", lastTransitionTime: "%s"}]
            """
                .formatted(unschedulableSince),
            PodGroup.class);
  }
}
