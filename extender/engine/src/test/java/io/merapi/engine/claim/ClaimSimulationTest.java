package io.merapi.engine.claim;

import static io.merapi.engine.claim.ClaimDrafts.ask;
import static io.merapi.engine.claim.ClaimDrafts.device;
import static io.merapi.engine.claim.ClaimDrafts.node;
import static io.merapi.engine.claim.ClaimDrafts.request;
import static io.merapi.engine.claim.ClaimDrafts.shareable;
import static io.merapi.engine.claim.ClaimDrafts.wish;
import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceCapacity;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeDevices;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.world.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random devices and claims, judged by {@link ClaimRules}. */
class ClaimSimulationTest {
  private final ClaimWorld cluster = new ClaimWorld();
  private final World world = cluster.world;

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("claimSeeds", 60));
  }

  /** The world itself checks that each nominated pod can be served. */
  @ParameterizedTest
  @MethodSource("seeds")
  void noGangWaitsThatCouldStartAndEachEvictionHasAWinner(int seed) {
    Random random = new Random(seed * 7919L);
    IntStream.range(0, 1 + random.nextInt(3))
        .forEach(number -> cluster.put(invent("n" + number, random)));
    List<String> gangs = new ArrayList<>();
    for (int step = 0; step < 10; step++) {
      String name = "g" + step;
      int evicted = world.evictor().evicted().size();
      cluster.start(
          gang(name).priority(step % 4 == 3 ? step : 0).pods(1 + random.nextInt(3), pod("cpu=1")),
          inventWish(random));
      gangs.add(name);
      world.settle();
      if (world.evictor().evicted().size() > evicted) {
        assertThat(world.nodesOf(name)).as("the nodes of the winner").isNotEmpty();
      }
      if (random.nextInt(3) == 0) {
        world.deletePodsOf(gangs.remove(random.nextInt(gangs.size())));
      }
      if (random.nextInt(5) == 0) {
        world.restart();
      }
      world.settle();
      gangs.stream().filter(this::waitsForRoom).forEach(this::assertThatItHasNoPlace);
    }
  }

  private boolean waitsForRoom(String gang) {
    Reason reason = world.report(gang).reason();
    return reason != null && reason.cause() == Reason.Cause.NO_ROOM;
  }

  private void assertThatItHasNoPlace(String gang) {
    List<PodSpec> members = world.store().membersOf(gang);
    ClaimWish.Claim claim = members.getFirst().shape().claims().claims().getFirst();
    int room = 0;
    for (NodeSpec node : world.store().nodes.values()) {
      List<DeviceHolding> held = cluster.held();
      long pods =
          world.store().pods.values().stream()
              .filter(pod -> node.name().equals(pod.node()))
              .count();
      List<DeviceHolding> next;
      while (pods++ < 8 && (next = ClaimRules.allocate(claim, node.devices(), held)) != null) {
        held = ClaimRules.join(held, next);
        room++;
      }
    }
    assertThat(room)
        .as("the places for %s, told: %s", gang, world.reason(gang))
        .isLessThan(members.size());
  }

  /** Cards that can each be had whole, and some of them also in halves or in shares. */
  private static NodeSpec invent(String name, Random random) {
    List<DeviceSpec> devices = new ArrayList<>();
    Map<String, Long> counters = new HashMap<>();
    for (int number = 1 + random.nextInt(3); number > 0; number--) {
      String card = name + "/" + number;
      counters.put(card, 2L);
      Map<String, Object> whole = Map.of("model", random.nextBoolean() ? "A" : "B", "card", card);
      devices.add(device(card, whole, Map.of(card, 2L)));
      int kind = random.nextInt(3);
      if (kind == 0) {
        devices.add(shareable(card + "s", DeviceCapacity.of(10), Map.of(card, 2L)));
      } else if (kind == 1) {
        Stream.of("l", "r")
            .forEach(side ->
                devices.add(
                    device(card + side, Map.of("model", "half", "card", card), Map.of(card, 1L))));
      }
    }
    Collections.shuffle(devices, random);
    return node(name, new NodeDevices(devices, counters, Set.of(), List.of()));
  }

  private static ClaimWish inventWish(Random random) {
    ClaimWish.Ask first = inventAsk("first", random);
    ClaimWish.Ask second = inventAsk("second", random);
    var constraint =
        new ClaimWish.Constraint(Set.of("first", "second"), "card", random.nextBoolean());
    return switch (random.nextInt(5)) {
      case 0 -> wish(null, List.of(), request(first, second));
      case 1 -> wish(null, List.of(), request(first), request(second));
      case 2 -> wish(null, List.of(constraint), request(first), request(second));
      default -> wish(null, List.of(), request(first));
    };
  }

  private static ClaimWish.Ask inventAsk(String name, Random random) {
    return switch (random.nextInt(6)) {
      case 0 -> ask(name, 1, Map.of("memory", 1L + random.nextInt(7)));
      case 1 -> ask(name, random.nextInt(3), Map.of(), "half");
      case 2 -> ask(name, 1 + random.nextInt(2), Map.of(), "A", "B");
      case 3 -> ask(name, 1, Map.of(), "A");
      default -> ask(name, 1, Map.of());
    };
  }
}
