package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodCondition;
import io.merapi.api.scheduling.PodGroupStatus.Phase;
import io.merapi.e2e.fixture.BindingStall;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnSandbox
class CrashTest {

  private final Cluster cluster;
  @TempDir private Path folder;

  CrashTest(Cluster cluster) {
    this.cluster = cluster;
    cluster.create(nodes("host", 8, GPU_NODE));
  }

  @Test
  void aGangHalfBoundWhenTheExtenderIsKilledIsCompletedBeforeARivalStarts() throws IOException {
    // The rival goes first in line, but may not evict the gang.
    cluster.create(priorityClass("urgent", 1000).edit().withPreemptionPolicy("Never").build());
    try (BindingStall stall = new BindingStall(cluster, 3, folder)) {
      cluster.submit(Gang.named("train").pods(6, WHOLE_NODE));
      stall.awaitStalled(3);
      // It would fit the five nodes that are empty after the kill.
      cluster.submit(Gang.named("rival").pods(5, WHOLE_NODE).priorityClass("urgent"));
      cluster.awaitWaiting("rival", "nvidia.com/gpu");

      cluster.sandbox().kill(Component.EXTENDER);
      stall.lift();
      cluster.awaitRunning("train", 3);
      assertThat(cluster.history().bindings()).containsExactly("train", "train", "train");
      cluster.sandbox().start(Component.EXTENDER);

      cluster.awaitRunning("train", 6);
      cluster.awaitGroupPhase("train", Phase.RUNNING);
      cluster.awaitWaiting("rival", "nvidia.com/gpu");
      assertThat(cluster.history().bindings()).containsOnly("train");

      cluster.deletePods("train");
      cluster.awaitRunning("rival", 5);
    }
  }

  @Test
  void aGangWhoseBindingsAreRefusedInPartIsCompleted() throws IOException {
    try (BindingStall stall = new BindingStall(cluster, 3, folder)) {
      cluster.submit(Gang.named("train").pods(6, WHOLE_NODE));
      stall.awaitStalled(3);
      cluster.submit(Gang.named("rival").pods(5, WHOLE_NODE));
      cluster.awaitWaiting("rival", "nvidia.com/gpu");

      stall.lift();

      cluster.awaitRunning("train", 6);
      assertThat(cluster.history().bindings()).containsOnly("train");
    }
  }

  @Test
  void gangsSubmittedWhileTheExtenderIsDownStartWholeOnItsReturn() {
    cluster.sandbox().kill(Component.EXTENDER);
    cluster.submit(Gang.named("first").pods(5, WHOLE_NODE));
    cluster.submit(Gang.named("second").pods(5, WHOLE_NODE));
    eventually(() ->
        assertThat(cluster.pod("second-4").getStatus().getConditions())
            .extracting(PodCondition::getReason)
            .containsExactly("SchedulerError"));

    cluster.sandbox().start(Component.EXTENDER);

    cluster.awaitRunning("first", 5);
    cluster.awaitWaiting("second", "nvidia.com/gpu");
    assertThat(cluster.history().bindings()).containsOnly("first");
  }

  @Test
  void aWebhookOnBindingsThatIsDownIsTheReasonUntilItIsRemoved() throws IOException {
    new BindingStall(cluster, 0, folder).close();

    cluster.submit(Gang.named("train").pods(2, WHOLE_NODE));
    cluster.awaitWaiting("train", "could not be bound", "failed calling webhook");

    cluster
        .client()
        .admissionRegistration()
        .v1()
        .validatingWebhookConfigurations()
        .withName(cluster.namespace())
        .delete();
    cluster.awaitRunning("train", 2);
  }
}
