package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a Job's controller does to a gang that runs. */
class RunningJobTest {
  private static final long HOUR = 3_600_000;

  private final World world = new World();
  private final GangDraft job = job(2);

  @BeforeEach
  void startTheJob() {
    world.nodes("node", 2, "gpu=8");
    world.start(job);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPodThatIsMadeAgainGetsItsRoomBackBeforeARival(boolean hasFailed) {
    world.start(gang("rival").pods(1, "gpu=8"));
    world.settle();
    PodSpec lost = world.store().pods.get("train-1");

    if (hasFailed) {
      world.end("train-1", PodSpec.Phase.FAILED);
    } else {
      world.terminate("train-1");
    }
    world.runFor(3_000);
    world.delete("train-1");
    world.runFor(3_000);
    world.put(Store.again(lost, "again"));
    world.runFor(0);

    assertThat(world.nodeOf("again")).isEqualTo(lost.node());
    assertNothingIsEvictedWithinAnHour();
    assertThat(world.report("train").phase()).isEqualTo(GroupPhase.RUNNING);
    assertThat(world.report("rival").booking()).isNotNull();
  }

  @Test
  void aFailedPodThatIsNotMadeAgainFreesItsRoomAndCostsTheRestNothing() {
    world.start(gang("rival").pods(1, "gpu=8"));
    world.end("train-1", PodSpec.Phase.FAILED);

    world.runFor(9_000);
    assertThat(world.nodesOf("rival")).isEmpty();
    world.runFor(1_000);
    assertThat(world.nodesOf("rival")).hasSize(1);

    assertNothingIsEvictedWithinAnHour();
    assertThat(world.report("train").failed()).isEqualTo(1);
    assertThat(world.report("train").booking()).isNull();
    assertThat(world.engine().nextDeadline()).isEmpty();
  }

  @Test
  void noRoomIsKeptOnceTheMinimumIsLowered() {
    world.start(gang("rival").pods(1, "gpu=8"));
    world.end("train-1", PodSpec.Phase.FAILED);
    world.runFor(100);
    world.putGroup(job.minMember(1));
    world.runFor(0);

    assertThat(world.nodesOf("rival")).hasSize(1);
    assertThat(world.report("train").phase()).isEqualTo(GroupPhase.RUNNING);
  }

  @Test
  void norForAJobThatHasLostAllItsPods() {
    world.start(gang("rival").pods(2, "gpu=8"));
    world.delete("train-0");
    world.runFor(100);
    world.end("train-1", PodSpec.Phase.FAILED);
    world.runFor(0);

    assertThat(world.nodesOf("rival")).hasSize(2);
  }

  @Test
  void aLostPodThatGoesWithItsGroupStaysGone() {
    world.end("train-1", PodSpec.Phase.FAILED);
    world.runFor(100);
    world.apply(new Event.RemoveGroup(job.group(0).ref()));
    world.deletePodsOf("train");
    world.runFor(0);
    world.putGroup(job);
    world.settle();

    assertThat(world.report("train").failed()).isZero();
  }

  @Test
  void aRaisedMinimumStartsItsNewPodsTogetherAndBeforeARival() {
    world.start(gang("rival").pods(2, "gpu=8"));
    GangDraft larger = job(4);
    world.putGroup(larger);
    world.runFor(HOUR);
    larger.members().subList(2, 4).forEach(world::put);
    world.node("third", "gpu=8");
    world.runFor(1_000);
    assertThat(world.nodesOf("train")).hasSize(2);

    world.node("fourth", "gpu=8");
    world.runFor(0);

    assertThat(world.nodesOf("train")).hasSize(4);
    assertNothingIsEvictedWithinAnHour();
  }

  @Test
  void aTaskThatFollowsAFinishedOneStarts() {
    world.finish("train");
    assertThat(world.report("train").phase()).isEqualTo(GroupPhase.COMPLETED);

    GangDraft larger = job(3);
    world.putGroup(larger);
    world.put(larger.members().getLast());
    world.runFor(0);

    assertThat(world.nodesOf("train")).hasSize(1);
    assertThat(world.report("train").phase()).isEqualTo(GroupPhase.RUNNING);
  }

  @Test
  void aJobThatIsScaledWithinItsMinimumIsNeverReleased() {
    GangDraft larger = job(4).minMember(2);
    world.putGroup(larger);
    larger.members().subList(2, 4).forEach(world::put);
    assertNothingIsEvictedWithinAnHour();

    List.of("train-3", "train-2", "train-1").forEach(world::delete);
    world.runFor(100);
    world.putGroup(job(1));

    assertNothingIsEvictedWithinAnHour();
    assertThat(world.report("train").phase()).isEqualTo(GroupPhase.RUNNING);
  }

  @Test
  void norIsOneWhoseMinimumIsRaisedUntilItLosesAPod() {
    GangDraft larger = job(3);
    world.putGroup(larger);
    world.put(larger.members().getLast());
    assertNothingIsEvictedWithinAnHour();
    assertThat(world.nodesOf("train")).hasSize(2);

    world.lose("train-1");
    world.runFor(HOUR);

    assertThat(world.nodesOf("train")).isEmpty();
  }

  @Test
  void aJobWhoseNextTaskFindsNoRoomIsReleasedOnce() {
    GangDraft larger = job(2).pods(1, pod("gpu=8").role("next")).minTaskMember("next", 1);
    world.putGroup(larger);
    world.put(larger.members().getLast());
    world.runFor(HOUR);

    assertThat(world.takeDecisions()).filteredOn(Decision.Evict.class::isInstance).hasSize(1);
    assertThat(world.nodesOf("train")).isEmpty();
    world.node("third", "gpu=8");
    world.runFor(0);
    assertThat(world.nodesOf("train")).hasSize(3);
  }

  private static GangDraft job(int pods) {
    return gang("train").ofAJob().pods(pods, pod("gpu=8").controlled());
  }

  private void assertNothingIsEvictedWithinAnHour() {
    world.runFor(HOUR);
    assertThat(world.takeDecisions()).noneMatch(Decision.Evict.class::isInstance);
  }
}
