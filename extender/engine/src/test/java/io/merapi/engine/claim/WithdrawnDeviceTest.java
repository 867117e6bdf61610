package io.merapi.engine.claim;

import static io.merapi.engine.claim.ClaimDrafts.allocated;
import static io.merapi.engine.claim.ClaimDrafts.claiming;
import static io.merapi.engine.claim.ClaimDrafts.device;
import static io.merapi.engine.claim.ClaimDrafts.node;
import static io.merapi.engine.claim.ClaimDrafts.wish;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.NodeDevices;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Claims, slices and bind calls reach the engine by separate ways, and so in any order. */
class WithdrawnDeviceTest {
  private static final String POD = "train-0";

  private final World world = new World();

  enum News {
    ALLOCATION,
    WITHDRAWAL,
    BIND_CALL
  }

  @ParameterizedTest
  @CsvSource({
    "ALLOCATION, BIND_CALL, WITHDRAWAL",
    "ALLOCATION, WITHDRAWAL, BIND_CALL",
    "BIND_CALL, ALLOCATION, WITHDRAWAL",
    "BIND_CALL, WITHDRAWAL, ALLOCATION",
    "WITHDRAWAL, ALLOCATION, BIND_CALL",
    "WITHDRAWAL, BIND_CALL, ALLOCATION"
  })
  void noPodWaitsAtTheBarrierWithAWithdrawnDevice(News first, News second, News third) {
    plan(2);
    List.of(first, second, third).forEach(this::hear);

    assertThat(world.scheduler().held()).isEmpty();

    allocate("a/1");
    world.settle();
    assertThat(world.nodesOf("train")).containsExactly("a", "a");
  }

  @Test
  void theLastToArriveIsNotBoundWithOneAndIsToldWhy() {
    plan(1);
    List.of(News.WITHDRAWAL, News.ALLOCATION, News.BIND_CALL).forEach(this::hear);
    world.pass(900);

    assertThat(world.takeDecisions()).noneMatch(Decision.Bind.class::isInstance);
    assertThat(world.reason("train")).contains("was given a device that node a does not offer");
  }

  @Test
  void whatAFallenPlanHasLeftSpoilsNoOtherWhileItIsCleared() {
    plan(1);
    List.of(News.ALLOCATION, News.WITHDRAWAL).forEach(this::hear);
    world.takeDecisions();
    world.stranger("neighbour", pod("cpu=1").runningOn("a"));
    world.pass(900);
    allocate("a/1");
    world.settle();

    assertThat(world.takeDecisions()).noneMatch(Decision.Withdraw.class::isInstance);
    assertThat(world.nodesOf("train")).containsExactly("a");
  }

  /** Only the first member has a claim, and only it has passed the filter. */
  private void plan(int members) {
    world.apply(new Event.PutNode(node("a", "H100", "H100")));
    world.submit(gang("train").pods(members, pod("")));
    world.put(claiming(world.store().pods.get(POD), wish(1)));
    world.decide();
    world.scheduler().filter(POD);
  }

  private void hear(News news) {
    switch (news) {
      case ALLOCATION -> allocate("a/0");
      case WITHDRAWAL -> {
        var rest = new NodeDevices(List.of(device("a/1", "H100")), Map.of(), Set.of(), List.of());
        world.apply(new Event.PutNode(node("a", rest)));
      }
      case BIND_CALL -> world.scheduler().callBind(POD);
    }
    world.decide();
  }

  private void allocate(String device) {
    world.put(allocated(world.store().pods.get(POD), List.of(new DeviceHolding(device, null))));
  }
}
