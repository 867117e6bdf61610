package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static io.merapi.engine.world.QueueDraft.queue;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.world.GangDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.Shorthand;
import io.merapi.engine.world.World;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReclaimTest {
  private final World world = new World();

  @ParameterizedTest
  @EnumSource(names = {"PROPORTION", "CAPACITY", "HIERARCHICAL_DRF"})
  void whatWasLentIsTakenBackUpToTheOwnersShare(Policy.Sharing sharing) {
    world.configure(PolicyDraft.shipped().sharing(sharing));
    world.node("node", "gpu=8");
    world.put(queue("owner").weight(3).deserved("gpu=6"));
    world.put(queue("borrower").deserved("gpu=2"));
    singles("borrower", 8);

    singles("owner", 8);

    assertThat(world.evictor().evicted()).hasSize(6);
    assertThat(List.of(world.gpusOf("owner"), world.gpusOf("borrower"))).containsExactly(6L, 2L);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROPORTION", "CAPACITY", "HIERARCHICAL_DRF"})
  void aGangLargerThanItsShareBorrowsUntilTheOwnerAsks(Policy.Sharing sharing) {
    world.configure(PolicyDraft.shipped().sharing(sharing));
    world.nodes("node", 2, "gpu=4");
    world.put(queue("owner").deserved("gpu=4"));
    world.put(queue("borrower").deserved("gpu=4"));
    start(gang("large").pods(2, pod("gpu=4").controlled()).queue("borrower"));
    assertThat(world.nodesOf("large")).hasSize(2);

    singles("owner", 1);

    assertThat(world.evictor().evicted()).hasSize(2);
    assertThat(List.of(world.gpusOf("owner"), world.gpusOf("borrower"))).containsExactly(1L, 0L);
  }

  @Test
  void theVictimIsTheOneThatAntiAffinityObjectsTo() {
    byDeserved();
    world.node("node", "gpu=8");
    world.put(queue("owner").deserved("gpu=8"));
    start(gang("y").pods(1, pod("gpu=4").labelled("app=y")));
    world.runFor(60_000);
    start(gang("x").pods(1, "gpu=4"));

    start(gang("entitled").pods(1, pod("gpu=4").avoiding("app=y", Shorthand.HOST)).queue("owner"));

    assertThat(world.evictor().evicted()).containsExactly("y-0");
    assertThat(world.nodesOf("entitled")).hasSize(1);
  }

  @Test
  void aVictimThatIsMadeAgainDoesNotTakeTheRoomBack() {
    byDeserved();
    world.node("node", "cpu=5");
    world.put(queue("one").deserved("cpu=3"));
    world.put(queue("two").deserved("cpu=5"));
    start(gang("victim").pods(1, pod("cpu=4").controlled()).queue("one"));
    start(gang("small").pods(1, "cpu=1").queue("two"));

    start(gang("large").pods(1, "cpu=4").queue("two"));

    assertThat(world.evictor().evicted()).containsExactly("victim-0");
    assertThat(world.nodesOf("large")).hasSize(1);
  }

  @Test
  void aQueueWithinItsShareIsLeftAloneWhateverItsPriority() {
    byDeserved();
    world.node("node", "gpu=8");
    world.put(queue("team").deserved("gpu=4"));
    world.put(queue("r").under("team").deserved("gpu=4").priority(5));
    world.put(queue("b").under("team").deserved("gpu=0").priority(5));
    world.put(queue("p").deserved("gpu=4"));
    singles("b", 4);
    singles("p", 4);

    start(gang("asks").pods(4, "gpu=1").queue("r"));

    assertThat(List.of(world.gpusOf("r"), world.gpusOf("b"), world.gpusOf("p")))
        .containsExactly(4L, 0L, 4L);
  }

  @Test
  void aQueueBeyondItsShareDisturbsNobodyWithinTheirs() {
    byDeserved();
    world.nodes("node", 4, "gpu=8");
    world.put(queue("under").deserved("gpu=28").placement(QueueSpec.Placement.SPREAD));
    world.put(queue("over").deserved("gpu=4").priority(9));
    for (int node = 0; node < 4; node++) {
      start(
          gang("work" + node)
              .pods(1, pod("gpu=2").selecting("host=node-" + node).controlled())
              .queue("under"));
    }
    singles("over", 6);

    start(gang("greedy").pods(1, "gpu=8").queue("over"));

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void anImpossibleJobEvictsNobodyAndAPossibleOneOnlyOnce() {
    byDeserved();
    world.node("node", "cpu=3");
    world.put(queue("owner").deserved("cpu=3").capability("cpu=3"));
    start(gang("first").pods(1, pod("cpu=1").controlled()));
    start(gang("second").pods(1, pod("cpu=1").controlled()));
    start(gang("impossible").pods(1, "cpu=4").queue("owner"));
    assertThat(world.evictor().evicted()).isEmpty();

    start(gang("possible").pods(1, "cpu=3").queue("owner"));

    assertThat(world.evictor().evicted()).containsExactlyInAnyOrder("first-0", "second-0");
    assertThat(world.nodesOf("possible")).hasSize(1);
  }

  @Test
  void aSiblingIsReclaimedFromWhenOnlyTheParentsLimitIsInTheWay() {
    world.nodes("node", 2, "gpu=8");
    world.put(queue("team").capability("gpu=4"));
    world.put(queue("first").under("team"));
    world.put(queue("second").under("team"));
    singles("first", 4);

    singles("second", 4);

    assertThat(List.of(world.gpusOf("first"), world.gpusOf("second"))).containsExactly(2L, 2L);
  }

  @Test
  void noQueueIsTakenBelowItsGuarantee() {
    byDeserved();
    world.node("node", "gpu=8");
    world.put(queue("owner").deserved("gpu=8"));
    world.put(queue("borrower").guarantee("gpu=3"));
    singles("borrower", 8);

    singles("owner", 8);

    assertThat(world.gpusOf("borrower")).isEqualTo(3);
  }

  @Test
  void aQueueThatIsNotReclaimableKeepsWhatItBorrowed() {
    world.node("node", "gpu=8");
    world.put(queue("borrower").notReclaimable());
    singles("borrower", 8);

    singles("default", 4);

    assertThat(world.evictor().evicted()).isEmpty();
  }

  @Test
  void eachQueueGivesOnlyWhatItHasBeyondItsShare() {
    byDeserved();
    world.nodes("node", 5, "gpu=8");
    world.put(queue("owner").deserved("gpu=8"));
    world.put(queue("cheap").deserved("gpu=29"));
    singles("default", 10);
    world.runFor(3_600_000);
    singles("cheap", 30);

    start(gang("asks").pods(8, "gpu=1").queue("owner"));

    assertThat(List.of(world.gpusOf("owner"), world.gpusOf("cheap"), world.gpusOf("default")))
        .containsExactly(8L, 29L, 3L);
  }

  @Test
  void surplusMembersReclaimFromSurplusMembersTogether() {
    world.node("node", "gpu=8");
    world.put(queue("owner"));
    start(gang("borrower").pods(8, pod("gpu=1").controlled()).minMember(1));

    start(gang("asks").pods(8, "gpu=1").minMember(1).queue("owner"));

    assertThat(world.evictor().evicted()).hasSize(4);
    assertThat(world.gpusOf("owner")).isEqualTo(4);
    assertThat(world.takeDecisions())
        .filteredOn(Decision.Evict.class::isInstance)
        .hasSizeLessThan(4);
  }

  @Test
  void havingTooMuchOfWhatNobodyLacksDoesNotBarAClaim() {
    byDeserved();
    world.node("node", "cpu=64,gpu=8");
    world.put(queue("owner").deserved("cpu=2,gpu=4"));
    singles("default", 8);

    start(gang("asks").pods(4, "cpu=4,gpu=1").queue("owner"));

    assertThat(world.gpusOf("owner")).isEqualTo(4);
  }

  private void byDeserved() {
    world.configure(PolicyDraft.shipped().sharing(Policy.Sharing.CAPACITY));
  }

  private void singles(String queue, int count) {
    for (int index = 0; index < count; index++) {
      world.submit(gang(queue + index).pods(1, pod("gpu=1").controlled()).queue(queue));
    }
    world.settle();
  }

  private void start(GangDraft gang) {
    world.submit(gang);
    world.settle();
  }
}
