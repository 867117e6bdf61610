package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static io.merapi.engine.world.Shorthand.GPU;
import static io.merapi.engine.world.Shorthand.resources;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.QueueUsage;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.protocol.Usage;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.world.CardDraft;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the engine tells the metrics. */
class UsageTest {
  private final World world = new World();

  @Test
  void freeRoomIsFragmentedOnPartlyUsedNodesAndIsNoneOnCordonedOnes() {
    world.rack("left", 2, "cpu=8,gpu=8");
    world.rack("right", 2, "cpu=8,gpu=8");
    world.domain("spine", 2, Set.of(), Set.of("left", "right"));
    List<String> nodes = world.store().nodes.keySet().stream().sorted().toList();
    world.stranger("three", pod("gpu=3").runningOn(nodes.get(0)));
    world.stranger("too-many", pod("gpu=9").runningOn(nodes.get(1)));
    NodeSpec.Taint cordon =
        new NodeSpec.Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");
    world.apply(
        new Event.PutNode(
            new NodeSpec(nodes.get(2), Map.of(), List.of(cordon), resources("gpu=8"))));
    world.settle();

    assertThat(usage().room())
        .containsExactly(new Usage.Room(GPU, 24, 13, 5, 8, Map.of(1, 8L, 2, 13L)));
  }

  @Test
  void theMemoryOfASickCardIsNotFree() {
    world.put(CardDraft.node("shared", 10, 20).withdrawn(1, "Xid 79"));
    world.start(gang("serve").pods(1, pod("").sharing(4)));
    world.settle();

    assertThat(usage().room()).contains(new Usage.Room(CardDraft.MEMORY, 30, 6, 6, 6, Map.of()));
  }

  @Test
  void aQueuesCeilingLeavesOutWhatIsGuaranteedToOthers() {
    world.nodes("node", 4, "gpu=8");
    world.put(queue("research").capability("gpu=20").guarantee("gpu=6"));
    world.put(queue("vision").under("research").guarantee("gpu=4"));
    world.put(queue("speech").under("research"));
    world.put(queue("small").capability("gpu=2"));
    world.settle();

    assertThat(usage().queues())
        .extracting(QueueUsage::name, QueueUsage::capability, QueueUsage::ceiling)
        .contains(
            tuple("default", Resources.NONE, resources("gpu=26")),
            tuple("research", resources("gpu=20"), resources("gpu=20")),
            tuple("vision", Resources.NONE, resources("gpu=20")),
            tuple("speech", Resources.NONE, resources("gpu=16")),
            tuple("small", resources("gpu=2"), resources("gpu=2")));
  }

  @Test
  void admittedGroupsCountTowardTheirQueueAndItsParentUntilTheyRun() {
    world.node("node", "gpu=8");
    world.put(queue("research"));
    world.put(queue("vision").under("research"));
    world.start(gang("runs").queue("vision").pods(1, "gpu=6").minResources("gpu=6"));
    world.start(gang("waits").queue("vision").pods(1, "gpu=3").minResources("gpu=3"));
    world.settle();

    assertThat(usage().queues())
        .filteredOn(queue -> queue.admitted().equals(resources("gpu=3")))
        .extracting(QueueUsage::name)
        .containsExactlyInAnyOrder("research", "vision");
  }

  @Test
  void unfinishedGangsShowWhatTheyHoldAndWhyTheyWait() {
    world.node("node", "gpu=8");
    world.start(gang("done").pods(1, "gpu=8"));
    world.settle();
    world.finish("done");
    world.start(gang("runs").in("team").pods(2, "gpu=2"));
    world.start(gang("broken").pods(2, "gpu=1"));
    world.settle();
    world.delete("broken-1");
    world.start(gang("waits").pods(3, "gpu=2"));
    world.runFor(15_000);

    assertThat(usage().gangs())
        .extracting(
            gang -> gang.spec().ref().name(),
            Usage.OfGang::share,
            Usage.OfGang::lacking,
            Usage.OfGang::cause,
            Usage.OfGang::broken,
            gang -> gang.lastStartedAt() != null)
        .containsExactly(
            tuple("runs", 0.5, 0, null, false, true),
            tuple("broken", 0.125, 1, Reason.Cause.MISSING_MEMBERS, true, true),
            tuple("waits", 0.0, 3, Reason.Cause.NO_ROOM, false, false));
    assertThat(usage().namespaces()).contains(new Usage.OfNamespace("team", 1, 0.5));
  }

  @Test
  void aVictimsGpusAreWholeDevicesOrFractionsOfACard() {
    world.node("whole", "gpu=8,example.com/nic=1,deviceclass/gpu.merapi.io=2");
    world.put(CardDraft.node("shared", 20));
    world.start(gang("plain").pods(1, "gpu=8,example.com/nic=1"));
    world.start(gang("claimed").pods(1, "deviceclass/gpu.merapi.io=2"));
    world.start(gang("sharing").pods(1, pod("").sharing(5)));
    world.settle();

    world.start(
        gang("urgent")
            .priority(1)
            .pods(1, "gpu=8,deviceclass/gpu.merapi.io=2")
            .pods(1, pod("").sharing(20)));
    world.settle();

    assertThat(world.takeDecisions())
        .filteredOn(Decision.Evict.class::isInstance)
        .flatMap(order -> ((Decision.Evict) order).victims())
        .extracting(victim -> victim.group().name(), Decision.Victim::gpus)
        .containsExactlyInAnyOrder(
            tuple("plain", 8.0), tuple("claimed", 2.0), tuple("sharing", 0.25));
  }

  private Usage usage() {
    return world.engine().usage();
  }
}
