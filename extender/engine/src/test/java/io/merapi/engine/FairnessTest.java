package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.NamespaceSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.World;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FairnessTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @Test
  void namespacesShareAQueueByWeight() {
    world.apply(new Event.PutNamespace(new NamespaceSpec("heavy", 3, List.of())));
    singles("light", 16);
    singles("heavy", 16);
    world.node("node", "gpu=8");
    world.settle();

    assertThat(List.of(running("heavy").size(), running("light").size())).containsExactly(6, 2);
  }

  @Test
  void jobsShareByTheirDominantResource() {
    world.submit(gang("memory").pods(9, "cpu=1,memory=4").minMember(1));
    world.submit(gang("cpu").pods(9, "cpu=3,memory=1").minMember(1));
    world.node("node", "cpu=9,memory=18");
    world.settle();

    assertThat(world.nodesOf("memory")).hasSize(3);
    assertThat(world.nodesOf("cpu")).hasSize(2);
  }

  @Test
  void aQueueCanChoosePriorityOverFairShare() {
    world.put(queue("default").ordering(QueueSpec.Ordering.PRIORITY));
    singles("first", 8);
    singles("second", 8);
    world.node("node", "gpu=8");
    world.settle();

    assertThat(running("first")).hasSize(8);
  }

  @Test
  void inAFifoQueueNobodyPassesAGangThatWaits() {
    world.put(queue("default").ordering(QueueSpec.Ordering.FIFO));
    world.node("node", "cpu=8,gpu=8");
    world.submit(gang("first").pods(1, "gpu=4"));
    world.submit(gang("stuck").pods(1, "gpu=8"));
    world.submit(gang("small").pods(1, "cpu=1"));
    world.settle();
    assertThat(world.reason("small"))
        .isEqualTo("queue default is FIFO, and a gang ahead of this one still waits");

    world.deletePodsOf("first");
    world.runFor(0);

    assertThat(world.nodesOf("stuck")).hasSize(1);
    assertThat(world.nodesOf("small")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewcomerGoesNextUntilUsageEvensOut(boolean restarts) {
    world.configure(PolicyDraft.shipped().usageHalfLife(60 * MINUTE));
    world.node("node", "gpu=8");
    singles("flood", 300);
    world.runFor(60 * MINUTE);
    singles("newcomer", 10);
    world.runFor(MINUTE);
    if (restarts) {
      world.restart();
    }

    for (int turn = 0; turn < 8; turn++) {
      endOneOf("flood");
    }
    assertThat(running("newcomer")).hasSize(8);

    world.runFor(60 * MINUTE);
    endOneOf("newcomer");
    assertThat(running("flood")).hasSize(1);
  }

  @Test
  void usageIsStoredOnlyWhenHoldingsChange() {
    world.configure(PolicyDraft.shipped().usageHalfLife(60 * MINUTE));
    world.node("node", "gpu=8");
    singles("steady", 2);
    world.runFor(2 * MINUTE);
    world.takeDecisions();

    world.settle();

    assertThat(world.takeDecisions()).isEmpty();
  }

  @Test
  void aResourceQuotaAdmitsOnlyWhatItLeavesRoomFor() {
    world.configure(PolicyDraft.shipped().with(Policy.Feature.RESOURCE_QUOTA));
    world.node("node", "cpu=64");
    world.apply(
        new Event.PutNamespace(
            new NamespaceSpec(
                "test",
                1,
                List.of(new NamespaceSpec.Quota("budget", Shorthand.resources("cpu=10"))))));
    world.submit(gang("first").minMember(1).minResources("cpu=6"));
    world.submit(gang("second").minMember(1).minResources("cpu=6"));
    world.runFor(1_000);

    assertThat(world.report("first").phase()).isEqualTo(GroupPhase.INQUEUE);
    assertThat(world.reason("second"))
        .isEqualTo("the gang needs 6 cpu, but ResourceQuota budget leaves 4");

    world.runFor(MINUTE);
    assertThat(world.report("second").phase())
        .as("once the first has made no pods")
        .isEqualTo(GroupPhase.INQUEUE);
  }

  @Test
  void overcommitCountsWhatWaitsButNotWhatCouldNeverRun() {
    world.configure(PolicyDraft.shipped().overcommitFactor(1.5));
    world.nodes("node", 2, "cpu=4");
    world.submit(gang("running").pods(2, "cpu=4"));
    world.submit(gang("oversized").pods(1, "cpu=5"));
    world.submit(gang("waiting").pods(1, "cpu=2"));
    world.settle();

    world.submit(gang("tooMuch").minMember(1).minResources("cpu=3"));
    world.submit(gang("fits").minMember(1).minResources("cpu=2"));
    world.runFor(1_000);

    assertThat(world.report("tooMuch").phase()).isEqualTo(GroupPhase.PENDING);
    assertThat(world.report("fits").phase()).isEqualTo(GroupPhase.INQUEUE);
  }

  @Test
  void aGroupWithoutPodsIsAdmittedOnceItHasBeenPassedOver() {
    world.node("node", "gpu=8");
    world.queue("default", 1, "gpu=4");
    singles("early", 1);
    world.settle();
    world.submit(gang("large").minMember(1).minResources("gpu=4"));
    world.settle();
    assertThat(world.report("large").phase()).isEqualTo(GroupPhase.PENDING);

    singles("late", 1);
    world.settle();

    assertThat(world.report("large").phase()).isEqualTo(GroupPhase.INQUEUE);
  }

  private void singles(String namespace, int count) {
    for (int index = 0; index < count; index++) {
      world.submit(gang(namespace + index).in(namespace).pods(1, "gpu=1"));
    }
  }

  private void endOneOf(String namespace) {
    world.end(running(namespace).getFirst(), PodSpec.Phase.SUCCEEDED);
    world.runFor(0);
  }

  private List<String> running(String namespace) {
    return world.store().pods.values().stream()
        .filter(pod -> pod.holdsRoom() && pod.ref().namespace().equals(namespace))
        .map(pod -> pod.ref().uid())
        .toList();
  }
}
