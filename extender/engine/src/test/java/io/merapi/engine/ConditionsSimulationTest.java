package io.merapi.engine;

import static io.merapi.engine.world.GangDraft.gang;
import static io.merapi.engine.world.PodDraft.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Defragmentation;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Lending;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Rescheduling;
import io.merapi.engine.spec.Rescheduling.Levels;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random loads, hours and gangs. The world checks each bind, and a new engine shows who was not
 * woken.
 */
class ConditionsSimulationTest {
  private static final long MINUTE = 60_000;
  private static final int STEPS = 40;
  private static final List<String> NODES = List.of("a", "b", "c", "lent");
  private static final Lending LENDING =
      new Lending(
          Map.of("night", new Lending.Hours(LocalTime.of(1, 0), LocalTime.of(4, 0))),
          ZoneOffset.UTC,
          MINUTE,
          true);

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("conditionSeeds", 40));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noGangSleepsAndNoPodOutstaysItsHours(int seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    World world = new World(random);
    NODES.forEach(name ->
        world.node(
            name,
            "cpu=10,memory=100,pods=20",
            name.equals("lent") ? Lending.LABEL + "=night" : ""));
    Rescheduling moves =
        new Rescheduling(
            MINUTE, new Levels(0.3, 1, 1), new Levels(0.6, 1, 1), Set.of(), Map.of(), false);
    world.configure(
        PolicyDraft.shipped()
            .reservations(0)
            .defragmentation(
                new Defragmentation(EvictionPolicy.Mode.OFF, 4, 100, 0, 0, false, false))
            .lending(LENDING)
            .loads(
                new LoadPolicy(
                    10 * MINUTE,
                    new LoadPolicy.Weights(5, 1, 1),
                    0.8,
                    0.8,
                    LoadPolicy.Estimator.DEFAULT,
                    moves)));
    for (int step = 0; step < STEPS; step++) {
      disturb(world, random, step);
      world.runFor(10 * MINUTE + 30_007);
      boolean isDraining =
          LENDING.openAt(world.now()).isEmpty()
              && world.store().pods.values().stream().anyMatch(pod -> "lent".equals(pod.node()));
      assertThat(isDraining && LENDING.openAt(world.now() - 10 * MINUTE).isEmpty())
          .as("a pod has outstayed its hours")
          .isFalse();
      // A new engine takes the next step of a drain at once.
      if (random.nextInt(5) == 0
          && !isDraining
          && world.store().pods.values().stream().noneMatch(PodSpec::terminating)) {
        checkThatANewEngineStartsNothing(world);
      }
    }
  }

  private static void disturb(World world, Random random, int step) {
    switch (random.nextInt(5)) {
      case 0, 1 ->
          world.apply(
              new Event.SetLoads(
                  NODES.stream()
                      .filter(_ -> random.nextInt(8) > 0)
                      .collect(
                          Collectors.toMap(
                              name -> name,
                              _ -> new MeasuredLoad(random.nextDouble(), 0, world.now())))));
      case 2 ->
          world.store().groups.keySet().stream()
              .filter(_ -> random.nextInt(3) == 0)
              .toList()
              .forEach(world::deletePodsOf);
      default -> {
        PodDraft pod = pod("pods=1,cpu=" + random.nextInt(1, 5)).controlled();
        int size = random.nextInt(1, 5);
        world.submit(
            gang("gang" + step)
                .pods(size, random.nextBoolean() ? pod.revocable() : pod)
                .minMember(random.nextInt(1, size + 1))
                .priority(random.nextInt(3)));
      }
    }
  }

  private static void checkThatANewEngineStartsNothing(World world) {
    world.takeDecisions();
    world.restart();
    world.runFor(0);
    assertThat(world.takeDecisions())
        .as("the decisions of a new engine")
        .noneMatch(Decision.Nominate.class::isInstance);
  }
}
