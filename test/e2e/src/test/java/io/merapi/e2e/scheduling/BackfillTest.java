package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.sandbox.Component;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnSandbox
class BackfillTest {
  private final Cluster cluster;

  BackfillTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void aShortJobRunsInReservedRoomAndALongOneWaitsBehindTheGang() {
    cluster.create(nodes("host", 4, GPU_NODE));
    cluster.submit(gang("busy", 2).annotation(Names.RUNNING_ESTIMATE, "60m"));
    cluster.awaitRunning("busy", 2);
    Instant started = Instant.parse(cluster.pod("busy-0").getStatus().getStartTime());

    cluster.submit(gang("large", 4));
    cluster.awaitWaiting(
        "large", "reserved for it on host-0, host-1, host-2, host-3", "start is 2");
    assertThat(shownOnLarge()).containsEntry(Names.RESERVED_NODES, "host-0,host-1,host-2,host-3");
    assertThat(Instant.parse(shownOnLarge().get(Names.ESTIMATED_START)))
        .isCloseTo(started.plus(60, MINUTES), within(1, MINUTES));

    cluster.submit(gang("long", 1).annotation(Names.RUNNING_ESTIMATE, "120m"));
    cluster.awaitWaiting("long", "reserved", "/large");
    cluster.submit(gang("short", 1).annotation(Names.RUNNING_ESTIMATE, "30m"));
    cluster.awaitRunning("short", 1);
    assertOwesLarge("short-0", Names.BACKFILLED_BEFORE);

    cluster.finishPods("short");
    cluster.finishPods("busy");
    cluster.awaitRunning("large", 4);
    assertThat(cluster.nodesOf("long")).isEmpty();
    eventually(() ->
        assertThat(shownOnLarge()).doesNotContainKeys(Names.RESERVED_NODES, Names.ESTIMATED_START));
  }

  @Test
  void aBorrowerIsRecalledByAnExtenderThatDidNotLendToIt() {
    cluster.create(nodes("host", 2, GPU_NODE));
    cluster.submit(gang("busy", 1));
    cluster.awaitRunning("busy", 1);
    cluster.submit(gang("large", 2));
    cluster.awaitWaiting("large", "reserved for it", "its start is unknown");
    cluster.submit(gang("borrower", 1));
    cluster.awaitRunning("borrower", 1);
    assertOwesLarge("borrower-0", Names.BORROWED_FROM);

    cluster.sandbox().kill(Component.EXTENDER);
    cluster.sandbox().start(Component.EXTENDER);
    assertThat(cluster.nodesOf("borrower")).hasSize(1);
    cluster.finishPods("busy");

    cluster.awaitRunning("large", 2);
    cluster.awaitEvent("borrower-0", "Evict", "/large");
    assertThat(cluster.sandbox().metric("merapi_evicted_pods_total{action=\"recall\"}"))
        .hasValue(1.0);
  }

  private static Gang gang(String name, int nodes) {
    return Gang.named(name).pods(nodes, WHOLE_NODE);
  }

  private Map<String, String> shownOnLarge() {
    return Metadata.annotations(cluster.podGroup("large"));
  }

  private void assertOwesLarge(String pod, String annotation) {
    assertThat(Metadata.annotations(cluster.pod(pod)))
        .containsEntry(annotation, cluster.podGroup("large").getMetadata().getUid());
  }
}
