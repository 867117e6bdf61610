package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Verdict;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DirectLaneTest {
  private final World world = new World();

  @Test
  void aGangIsBoundInTheRoundThatPlansIt() {
    world.nodes("host", 2, "gpu=8");
    world.submit(gang("train").pods(4, pod("gpu=4").direct()));

    world.decide();

    assertThat(world.scheduler().binding()).hasSize(4);
    assertThat(world.scheduler().nominated()).isEmpty();
  }

  @Test
  void onlyGangsThatCouldUseEachOthersRoomAreAlike() {
    world.rack("rack", 4, "gpu=8");
    world.submit(gang("a").pods(2, pod("gpu=1").direct()));
    world.submit(gang("b").pods(3, pod("gpu=1").direct()));
    world.submit(gang("close").pods(2, pod("gpu=1").direct()).withinTier(1));
    world.submit(gang("mixed").pods(1, pod("gpu=1").direct()).pods(1, pod("gpu=2").direct()));
    world.decide();

    List<Decision.Likeness> likenesses =
        world.takeDecisions().stream()
            .filter(Decision.Bind.class::isInstance)
            .map(bind -> ((Decision.Bind) bind).likeness())
            .toList();
    Decision.Likeness first = likenesses.getFirst();
    assertThat(first).isNotNull();
    assertThat(likenesses).containsExactly(first, first, null, null);
  }

  @Test
  void itsDirectMembersWaitAtTheBarrierForTheOthers() {
    world.node("host", "gpu=8");
    world.scheduler().acceptOnly((_, _) -> false);
    world.submit(gang("train").pods(2, pod("gpu=1").direct()).pods(1, pod("gpu=1")));

    world.runFor(60_000);
    assertThat(world.nodesOf("train")).isEmpty();
    assertThat(world.reason("train")).contains("refused by kube-scheduler");

    world.scheduler().acceptOnly((_, _) -> true);
    world.settle();
    assertThat(world.nodesOf("train")).hasSize(3);
  }

  @Test
  void itDoesNotQueueBehindTheOtherLane() {
    world.nodes("host", 4, "cpu=100");
    IntStream.range(0, 3)
        .forEach(index -> world.submit(gang("slow-" + index).pods(130, pod("cpu=1"))));
    world.decide();

    world.submit(gang("quick").pods(1, pod("cpu=1").direct()));
    world.submit(
        gang("spread")
            .pods(
                1,
                pod("cpu=1").direct().labelled("app=web").spreading("app=web", Shorthand.HOST, 1)));
    world.decide();

    assertThat(world.scheduler().binding()).containsExactlyInAnyOrder("quick-0", "spread-0");
  }

  @Test
  void aBacklogWaitsAsPlansWhichTheLossOfANodeStillDrops() {
    fillTheWindow();
    world.node("late", "gpu=1");
    world.submit(gang("last").pods(1, pod("gpu=1").direct()));
    world.decide();
    assertThat(world.scheduler().binding()).doesNotContain("last-0");

    world.apply(new Event.RemoveNode("late"));
    world.settle();

    assertThat(world.nodesOf("last")).isEmpty();
  }

  @Test
  void writesThatHangHoldOthersUpOnlyBriefly() {
    fillTheWindow();
    world.submit(gang("last").pods(1, pod("cpu=1").direct()));

    world.pass(2_000);

    assertThat(world.scheduler().binding()).contains("last-0");
  }

  @Test
  void aKubeSchedulerOfTheSameNameGetsNoSay() {
    world.node("host", "gpu=8");
    world.submit(gang("train").pods(1, pod("gpu=1").direct()).pods(1, pod("gpu=1")));
    world.decide();

    assertThat(world.engine().filter("train-0", null, Set.of("host")))
        .isInstanceOf(Verdict.Refused.class);
    world.settle();
    assertThat(world.nodesOf("train")).hasSize(2);
  }

  @Test
  void aPodIsNotBoundBesideAPeerThatHasGone() {
    world.node("host", "cpu=8", "zone=a");
    world.submit(gang("server").pods(1, pod("cpu=1").labelled("app=server")));
    world.decide();
    world.submit(gang("client").pods(1, pod("cpu=1").direct().near("app=server", "zone")));
    world.decide();

    world.delete("server-0");
    world.settle();

    assertThat(world.nodesOf("client")).isEmpty();
  }

  private void fillTheWindow() {
    world.nodes("host", 6, "cpu=100");
    world.submit(gang("large").pods(512, pod("cpu=1").direct()));
    world.decide();
  }
}
