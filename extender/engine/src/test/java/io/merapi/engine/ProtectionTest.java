package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProtectionTest {
  private static final long MINUTE = 60_000;

  private final World world = new World();

  @BeforeEach
  void makeNodes() {
    world.nodes("node", 2, "gpu=8");
  }

  static Stream<GangDraft> protectedGangs() {
    return Stream.of(
        gang("low").pods(2, "gpu=8").notPreemptable(),
        gang("low").pods(1, "gpu=8").pods(1, pod("gpu=8").notPreemptable()),
        gang("low").pods(2, "gpu=8").minAvailable(new GroupTerms.Count(1, false)),
        gang("low").pods(2, "gpu=8").maxUnavailable(new GroupTerms.Count(50, true)));
  }

  @ParameterizedTest
  @MethodSource("protectedGangs")
  void aGangWithAProtectedMemberStaysWhole(GangDraft low) {
    world.start(low);
    startHigh();
    world.settle();

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aGangThatNeverPreemptsWaits() {
    world.start(gang("low").pods(2, "gpu=8"));
    world.start(gang("byClass").pods(1, "gpu=8").priority(1).neverPreempting());
    world.start(gang("byPod").pods(1, pod("gpu=8").neverPreempting()).priority(1));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aQueueCanForbidItsJobsToPreemptEachOther() {
    world.put(queue("default").withoutPreemption());
    world.start(gang("low").pods(2, "gpu=8"));
    startHigh();

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void aCooldownPutsTheEvictionOff() {
    world.start(gang("low").pods(2, pod("gpu=8").cooldown(10 * MINUTE)));
    startHigh();

    world.runFor(10 * MINUTE - 1);
    assertThat(world.evictor().evicted()).isEmpty();
    world.runFor(1);
    assertThat(world.nodesOf("high")).hasSize(1);
  }

  @Test
  void aBudgetThatAllowsHalfAGangSavesAllOfIt() {
    world.budget("budget", "app=low", 1);
    world.start(gang("low").pods(2, pod("gpu=8").labelled("app=low")));
    startHigh();
    assertThat(world.evictor().evicted()).isEmpty();

    world.budget("budget", "app=low", 2);
    world.runFor(0);
    assertThat(world.nodesOf("high")).hasSize(1);
  }

  @Test
  void aBudgetCountsOverAllVictimsAndAllOrders() {
    world.budget("budget", "app=low", 1);
    world.start(gang("one").pods(1, pod("gpu=8").labelled("app=low")));
    world.start(gang("two").pods(1, pod("gpu=8").labelled("app=low")));
    world.submit(gang("both").pods(2, "gpu=8").priority(1));
    world.submit(gang("high").pods(1, "gpu=8").priority(2));
    world.submit(gang("higher").pods(1, "gpu=8").priority(3));
    world.decide();

    assertThat(orders()).singleElement().satisfies(order -> assertThat(order.victims()).hasSize(1));
  }

  @Test
  void aRefusedEvictionEndsInANewPlan() {
    startTwoSingles();
    world.evictor().refuse("young-0"::equals);

    startHigh();

    assertThat(world.evictor().evicted()).containsExactly("old-0");
    assertThat(world.nodesOf("high")).hasSize(1);
  }

  @Test
  void aVictimThatWillNotTerminateEndsInANewPlan() {
    startTwoSingles();
    world.evictor().leaveStuck("young-0"::equals);

    startHigh();
    world.runFor(MINUTE - 1);
    assertThat(world.evictor().evicted()).containsExactly("young-0");
    world.runFor(1);

    assertThat(world.evictor().evicted()).containsExactly("young-0", "old-0");
    assertThat(world.nodesOf("high")).hasSize(1);
  }

  @Test
  void aLongOrderIsGivenLongerToBeCarriedOut() {
    world.node("large", "cpu=150");
    world.submit(gang("many").pods(150, pod("cpu=1").runningOn("large")));
    world.submit(gang("high").pods(1, "cpu=150").priority(1));

    world.decide();
    IntStream.range(0, 100).forEach(index -> world.terminate("many-" + index));
    world.pass(50_000);

    assertThat(orders()).hasSize(1);
  }

  @Test
  void aDryRunNamesTheVictimsOnceAndTheSwitchIsLive() {
    world.configure(PolicyDraft.shipped().evictionMode(EvictionPolicy.Mode.DRY_RUN));
    startTwoSingles();
    startHigh();
    world.settle();

    assertThat(orders()).singleElement().matches(Decision.Evict::dryRun);
    assertThat(world.reason("high")).endsWith("this is a dry run");

    world.configure(PolicyDraft.shipped().evictionMode(EvictionPolicy.Mode.OFF));
    world.settle();
    assertThat(orders()).isEmpty();

    world.configure(PolicyDraft.shipped());
    world.runFor(0);
    assertThat(world.evictor().evicted()).containsExactly("young-0");
  }

  @Test
  void theRateLimitSpacesEvictionsOut() {
    world.configure(PolicyDraft.shipped().evictingEachMinute(1));
    startTwoSingles();
    startHigh();
    world.start(gang("next").pods(1, "gpu=8").priority(1));

    world.runFor(MINUTE - 1);
    assertThat(world.evictor().evicted()).hasSize(1);
    assertThat(world.reason("next")).contains("rate limit");
    world.runFor(1);
    assertThat(world.evictor().evicted()).hasSize(2);
  }

  @Test
  void aDrainedMemberGetsItsNodeBackBeforeAFiller() {
    world.start(gang("train").pods(2, pod("gpu=8").controlled()));
    String drained = loseAMember();
    world.start(gang("filler").pods(1, "gpu=8"));

    world.node(drained, "gpu=8");
    world.settle();

    assertThat(world.nodesOf("train")).hasSize(2);
  }

  @Test
  void aGangThatCannotBeRepairedIsReleasedAfterATime() {
    world.start(gang("train").pods(2, pod("gpu=8").controlled()));
    loseAMember();
    world.start(gang("filler").pods(1, "gpu=8"));

    world.runFor(10 * MINUTE - 1);
    assertThat(world.nodesOf("train")).hasSize(1);
    world.settle();

    assertThat(world.nodesOf("train")).isEmpty();
    assertThat(world.nodesOf("filler")).hasSize(1);
  }

  @Test
  void survivorsThatNothingWouldMakeAgainAreLeftRunning() {
    world.start(gang("train").pods(2, "gpu=8"));
    loseAMember();
    world.settle();

    assertThat(world.nodesOf("train")).hasSize(1);
  }

  private String loseAMember() {
    PodSpec lost = world.store().pods.get("train-0");
    world.apply(new Event.RemoveNode(lost.node()));
    world.delete("train-0");
    world.put(Store.again(lost, "replacement"));
    return lost.node();
  }

  private List<Decision.Evict> orders() {
    return world.takeDecisions().stream()
        .filter(Decision.Evict.class::isInstance)
        .map(Decision.Evict.class::cast)
        .toList();
  }

  private void startTwoSingles() {
    world.start(gang("old").pods(1, "gpu=8"));
    world.runFor(MINUTE);
    world.start(gang("young").pods(1, "gpu=8"));
  }

  private void startHigh() {
    world.start(gang("high").pods(1, "gpu=8").priority(1));
  }
}
