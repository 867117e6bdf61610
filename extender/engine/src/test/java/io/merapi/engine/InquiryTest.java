package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static io.merapi.engine.world.Shorthand.GPU;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.merapi.engine.inquiry.Remedies;
import io.merapi.engine.protocol.Candidate;
import io.merapi.engine.protocol.Explanation;
import io.merapi.engine.protocol.Obstacles;
import io.merapi.engine.protocol.Obstacles.Limit;
import io.merapi.engine.protocol.Obstacles.Miss;
import io.merapi.engine.protocol.Obstacles.Scope;
import io.merapi.engine.protocol.Prospect;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class InquiryTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @Test
  void aGangThatLacksNodesIsToldOfEachRuleAndTheClosestMiss() {
    world.node("busy", "gpu=8", "pool=a");
    world.node("nearly", "gpu=8", "pool=a");
    world.node("other", "gpu=8", "pool=b");
    world.start(gang("big").pods(1, pod("gpu=7").selecting("pool=a")).estimate(90 * MINUTE));
    world.start(gang("small").pods(1, pod("gpu=2").selecting("pool=a")).estimate(30 * MINUTE));
    world.start(gang("late").pods(1, pod("gpu=8").selecting("pool=a")));
    world.start(gang("later").pods(1, pod("gpu=8").selecting("pool=a")));
    world.runFor(MINUTE);

    Explanation late = explain("late");

    assertThat(late.turn()).isEqualTo(new Explanation.Turn(1, 2));
    assertThat(explain("later").turn()).isEqualTo(new Explanation.Turn(2, 2));
    assertThat(explain("later").obstacles().relief()).isNotNull();
    assertThat(late.obstacles().nodes().exclusions().values()).containsExactlyInAnyOrder(1, 2);
    assertThat(late.obstacles().nodes().closest())
        .isEqualTo(new Miss(Scope.NODE, "nearly", "lacks 2 " + GPU));
    assertThat(late.obstacles().limit()).isEqualTo(new Limit(Scope.NODE, "nearly", GPU, 8, 6, 8));
    assertThat(late.obstacles().relief()).isEqualTo(new Obstacles.Relief(1, 1, 30 * MINUTE));
    assertThat(remedies("late"))
        .hasSize(4)
        .startsWith("ask for 6 nvidia.com/gpu in a pod, not 8")
        .endsWith(
            "give it a priority of at least 1, and so evict 1 pod",
            "wait for the end of 1 pod in its way, of 1 gang")
        .anyMatch(words -> words.startsWith("let it use the nodes with"));
  }

  @Test
  void theRaiseThatIsNamedForAQueueStartsTheGang() {
    world.nodes("node", 4, "gpu=8");
    world.queue("default", 1, "gpu=20");
    world.start(gang("first").pods(1, "gpu=8").notPreemptable());
    world.start(gang("late").pods(2, "gpu=8"));
    world.runFor(MINUTE);

    assertThat(explain("late").obstacles().limit())
        .isEqualTo(new Limit(Scope.QUEUE, "default", GPU, 16, 12, 20));
    assertThat(remedies("late"))
        .contains(
            "raise queue default's capability for nvidia.com/gpu from 20 to 24",
            "lower its minimum from 2 pods to 1");

    world.queue("default", 1, "gpu=24");
    world.settle();
    assertThat(world.nodesOf("late")).hasSize(2);
  }

  @Test
  void aGangThatNoRackHoldsIsToldOfTheNearestAndOfTheTierThatWould() {
    world.rack("a", 2, "gpu=8");
    world.rack("b", 3, "gpu=8");
    world.domain("spine", 2, Set.of(), Set.of("a", "b"));
    world.start(gang("late").pods(4, "gpu=8").withinTier(1));
    world.runFor(MINUTE);

    Obstacles obstacles = explain("late").obstacles();

    assertThat(obstacles.limit()).isEqualTo(new Limit(Scope.HYPERNODE, "b", GPU, 32, 24, 24));
    assertThat(obstacles.nodes().closest())
        .isEqualTo(new Miss(Scope.HYPERNODE, "b", "has room for 3 of the 4 pods"));
    assertThat(obstacles.relief()).isNull();
    assertThat(remedies("late")).startsWith("raise its highestTierAllowed to 2");
  }

  @Test
  void aGangBehindAReservationIsToldHowLongItCouldBorrow() {
    world.configure(PolicyDraft.withoutEviction());
    world.nodes("node", 2, "gpu=8");
    world.start(gang("busy").pods(1, "gpu=8").estimate(60 * MINUTE));
    world.start(gang("large").pods(2, "gpu=8"));
    world.start(gang("late").pods(1, "gpu=8"));
    world.runFor(10 * MINUTE);

    assertThat(explain("late").obstacles().nodes().exclusions())
        .contains(entry("room that is reserved", 1));
    assertThat(remedies("late"))
        .startsWith("give it a running estimate of at most 50m, if it will end in that time");
  }

  @Test
  void aNewcomerIsToldWhereItWouldStartAndWhomItWouldReclaimFrom() {
    world.nodes("node", 2, "gpu=8");
    world.put(queue("owner"));
    world.start(gang("old").pods(1, "gpu=8"));
    world.runFor(MINUTE);
    world.start(gang("young").pods(1, "gpu=8"));
    GangDraft newcomer = gang("new").queue("owner").pods(1, "gpu=8");

    Prospect.Starts start = (Prospect.Starts) explain(newcomer).prospect();
    world.settle();
    assertThat(world.evictor().evicted()).isEmpty();
    world.start(newcomer);
    world.settle();

    assertThat(start.podsByNode().keySet()).containsExactlyElementsOf(world.nodesOf("new"));
    assertThat(start.victims())
        .extracting(victim -> victim.pod().uid())
        .containsExactly("young-0")
        .isEqualTo(world.evictor().evicted());
  }

  @Test
  void aNewcomerWaitsForAQueueThatIsMissingOrFifo() {
    world.node("node", "gpu=8");
    world.put(queue("line").ordering(QueueSpec.Ordering.FIFO));
    world.start(gang("busy").queue("line").pods(1, "gpu=4"));
    world.start(gang("head").queue("line").pods(1, "gpu=8"));
    world.runFor(MINUTE);

    assertThat(explain(gang("new").queue("none").pods(1, "gpu=1")).prospect())
        .isEqualTo(
            new Prospect.Waits(new Reason(Reason.Cause.SET_UP, "queue none does not exist")));
    assertThat(explain(gang("new").queue("line").pods(1, "gpu=1")).prospect().toString())
        .contains("is FIFO");
  }

  @Test
  void aGangThatRunsHasItsNodesAndNothingInItsWay() {
    world.node("node", "gpu=8");
    world.start(gang("job").pods(2, "gpu=1"));

    assertThat(explain("job").podsByNode()).containsExactly(entry("node", 2));
    assertThat(explain("job").prospect()).isNull();
    assertThat(explain("absent")).isNull();
  }

  private Explanation explain(String name) {
    return world.engine().inquiries().explain(new GroupRef("test", name), null);
  }

  private Explanation explain(GangDraft newcomer) {
    return world
        .engine()
        .inquiries()
        .explain(new Candidate(newcomer.group(world.now()), newcomer.members()));
  }

  private List<String> remedies(String name) {
    return Remedies.of(
        explain(name),
        (variant, mayEvict) ->
            world.engine().inquiries().tryOut(variant, new GroupRef("test", name), mayEvict));
  }
}
