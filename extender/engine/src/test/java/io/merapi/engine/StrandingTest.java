package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.world.CardDraft;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StrandingTest {
  private final World world = new World();
  private int serial;

  @Test
  void aPodLeavesTheCoresThatIdleGpusNeed() {
    hungryAndAmpleNodes();
    haveSeen(pod("gpu=1,cpu=4"));

    assertThat(place(pod("gpu=1,cpu=8"))).isEqualTo("ample");
  }

  @Test
  void withoutTheArgumentItTakesTheFullestNode() {
    NodeChoice shipped = NodeChoice.DEFAULT;
    world.configure(
        PolicyDraft.shipped()
            .nodeChoice(
                new NodeChoice(
                    shipped.weights(),
                    Map.of(),
                    false,
                    shipped.strategy(),
                    Map.of(),
                    Map.of(),
                    shipped.domains(),
                    true)));
    hungryAndAmpleNodes();
    haveSeen(pod("gpu=1,cpu=4"));

    assertThat(place(pod("gpu=1,cpu=8"))).isEqualTo("hungry");
  }

  @Test
  void aShareLeavesRoomForTheSharesThatAreCommon() {
    world.put(CardDraft.node("a", 100));
    world.put(CardDraft.node("b", 100));
    String tight = place(pod("").sharing(60));
    String loose = place(pod("").sharing(50));
    haveSeen(pod("").sharing(40));

    assertThat(place(pod("").sharing(10))).isEqualTo(loose).isNotEqualTo(tight);
  }

  @Test
  void aPodThatCanGoAnywhereLeavesTheNodesThatOthersSelect() {
    world.node("a", "gpu=4", "model=fast");
    world.node("b", "gpu=4", "model=slow");
    haveSeen(pod("gpu=1").selecting("model=fast"));

    assertThat(place(pod("gpu=1"))).isEqualTo("b");
  }

  @Test
  void likePodsFillANodeBeforeTheyOpenAnother() {
    world.nodes("host", 4, "gpu=8,cpu=96");

    assertThat(IntStream.range(0, 12).mapToObj(_ -> place(pod("gpu=1,cpu=16"))).distinct())
        .hasSize(2);
  }

  @Test
  void theMixIsLearntAgainFromThePodsThatRun() {
    hungryAndAmpleNodes();
    world.node("other", "gpu=16,cpu=64");
    world.submit(gang("old").pods(16, pod("gpu=1,cpu=4").runningOn("other")));
    world.restart();

    assertThat(place(pod("gpu=1,cpu=8"))).isEqualTo("ample");
  }

  private void hungryAndAmpleNodes() {
    world.node("hungry", "gpu=4,cpu=12");
    world.node("ample", "gpu=5,cpu=64");
    world.stranger("on-hungry", pod("gpu=1").runningOn("hungry"));
    world.stranger("on-ample", pod("gpu=1").runningOn("ample"));
  }

  /** They never start, as their gang lacks members. */
  private void haveSeen(PodDraft pod) {
    IntStream.range(0, 63).forEach(index -> world.put(pod.build("seen-" + index, "absent")));
  }

  private String place(PodDraft pod) {
    String name = "gang-" + serial++;
    world.submit(gang(name).pods(1, pod));
    world.settle();
    return world.nodesOf(name).getFirst();
  }
}
