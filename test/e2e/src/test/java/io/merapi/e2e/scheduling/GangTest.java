package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.scheduling.PodGroupCondition;
import io.merapi.api.scheduling.PodGroupStatus.Phase;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import org.junit.jupiter.api.Test;

/** What a PodGroup asks for, and the phases that it goes through. */
@OnSandbox
class GangTest {
  private final Cluster cluster;

  GangTest(Cluster cluster) {
    this.cluster = cluster;
  }

  @Test
  void aGroupIsAdmittedBeforeItHasPodsThenRunsAndCompletes() {
    Gang gang = Gang.named("train").pods(2, "cpu=2").minResources("cpu=4");
    cluster.create(node("small", "cpu=2"));
    cluster.create(gang.podGroup());
    cluster.awaitWaiting("train", "needs 4 cpu", "2 in all");
    cluster.awaitGroupPhase("train", Phase.PENDING);

    cluster.create(node("other", "cpu=2"));
    cluster.awaitGroupPhase("train", Phase.INQUEUE);

    cluster.create(gang.members());
    eventually(() -> assertThat(cluster.podGroup("train").getStatus().running()).isEqualTo(2));
    assertThat(cluster.podGroup("train").getStatus().phase()).isEqualTo(Phase.RUNNING);
    assertThat(cluster.podGroup("train").getStatus().conditions())
        .extracting(PodGroupCondition::type)
        .containsExactly(PodGroupCondition.SCHEDULED);

    cluster.finishPods("train");
    cluster.awaitGroupPhase("train", Phase.COMPLETED);
    assertThat(cluster.podGroup("train").getStatus().succeeded()).isEqualTo(2);
  }

  @Test
  void aGangWaitsForItsLastMember() {
    cluster.create(node("host", "cpu=8"));
    Gang gang = Gang.named("train").pods(3, "cpu=1");
    cluster.create(gang.podGroup());
    cluster.create(gang.members().subList(0, 2));

    assertThat(cluster.awaitWaiting("train", "2 of the 3 pods").reason())
        .isEqualTo("NotEnoughTasks");
    assertThat(cluster.history().bindings()).isEmpty();

    cluster.create(gang.members().getLast());
    cluster.awaitRunning("train", 3);
  }

  @Test
  void eachTaskGetsItsMinimumBeforeAnyGetsMore() {
    cluster.create(node("host", "cpu=6"));
    Gang gang =
        Gang.named("train")
            .task("worker", 2, 6, "cpu=1")
            .task("server", 1, 1, "cpu=4")
            .minMember(3);
    cluster.create(gang.podGroup());
    cluster.create(gang.members().subList(0, 6));
    assertThat(cluster.awaitWaiting("train", "task server has 0 of the 1").reason())
        .isEqualTo("NotEnoughPodsOfTask");

    cluster.create(gang.members().getLast());

    cluster.awaitRunning("train", 3);
    cluster.awaitPhase("train-6", "Running");
  }

  @Test
  void aDriverWaitsUntilTheMinResourcesOfItsWholeJobAreFree() {
    cluster.create(node("host", "cpu=8"));
    cluster.submit(Gang.named("other").pods(1, "cpu=4"));
    cluster.awaitRunning("other", 1);

    cluster.submit(Gang.named("driver").pods(1, "cpu=1").minResources("cpu=6"));

    cluster.awaitWaiting("driver", "needs 6 cpu", "4 free");
    cluster.deletePods("other");
    cluster.awaitRunning("driver", 1);
  }

  @Test
  void membersOfMixedSizesGetThePlacementThatFirstFitMisses() {
    cluster.create(nodes("host", 2, "cpu=10"));

    // Largest first puts 5 and 4 together, and then has no room for the last 2.
    cluster.submit(
        Gang.named("train").pods(1, "cpu=5").pods(1, "cpu=4").pods(3, "cpu=3").pods(1, "cpu=2"));

    cluster.awaitRunning("train", 6);
    assertThat(cluster.pod("train-0").getSpec().getNodeName())
        .isEqualTo(cluster.pod("train-5").getSpec().getNodeName())
        .isNotEqualTo(cluster.pod("train-1").getSpec().getNodeName());
  }

  @Test
  void extraMembersRunAsRoomAppears() {
    cluster.create(node("first", "cpu=3"));

    cluster.submit(Gang.named("train").pods(5, "cpu=1").minMember(2));

    cluster.awaitRunning("train", 3);
    cluster.awaitPodsWaiting("train", 2, "an extra pod needs 1 cpu");
    cluster.create(node("second", "cpu=3"));
    cluster.awaitRunning("train", 5);
  }

  @Test
  void theGangOfHigherPriorityGoesFirstAlthoughItCameLater() {
    cluster.create(priorityClass("urgent", 1000));
    cluster.submit(Gang.named("early").pods(2, "cpu=4"));
    cluster.submit(Gang.named("late").pods(2, "cpu=4").priorityClass("urgent"));
    cluster.awaitWaiting("early", "no nodes");
    cluster.awaitWaiting("late", "no nodes");

    cluster.create(node("host", "cpu=8"));

    cluster.awaitRunning("late", 2);
    cluster.awaitWaiting("early", "needs 8 cpu", "0 free");
  }

  @Test
  void aPodThatNamesAMissingPodGroupSaysSoAndStartsOnceItExists() {
    cluster.create(node("host", "cpu=8"));
    Gang gang = Gang.named("train").pods(2, "cpu=1");

    cluster.create(gang.members());

    cluster.awaitPodsWaiting("train", 2, "PodGroup train does not exist");
    cluster.create(gang.podGroup());
    cluster.awaitRunning("train", 2);
  }
}
