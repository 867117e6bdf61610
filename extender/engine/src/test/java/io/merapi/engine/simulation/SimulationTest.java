package io.merapi.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.world.PolicyDraft;
import io.merapi.engine.world.World;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each seed is one run. {@code -Dseeds=FROM..TO} chooses others, and a failure names its own. */
class SimulationTest {
  private static final int ROUNDS = 12;
  private static final int ACTIONS_IN_A_ROUND = 60;
  private static final int SHOWN_HISTORY = 150;

  static IntStream seeds() {
    String[] range = System.getProperty("seeds", "1..400").split("\\.\\.");
    return IntStream.rangeClosed(
        Integer.parseInt(range[0]), Integer.parseInt(range[range.length - 1]));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void thePromisesHoldWhateverHappens(int seed) {
    simulate(seed);
  }

  @Test
  void aSeedReplaysExactly() {
    int everyFlavour = (1 << Flavour.values().length) - 1;
    assertThat(simulate(everyFlavour))
        .hasAtLeastOneElementOfType(Decision.Bind.class)
        .isEqualTo(simulate(everyFlavour));
  }

  /** The low bits of the seed choose the flavours, so that every mix has its turn. */
  private static List<Object> simulate(int seed) {
    Set<Flavour> flavours = EnumSet.allOf(Flavour.class);
    flavours.removeIf(flavour -> (seed >> flavour.ordinal()) % 2 == 0);
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    World world = new World(random);
    world.configure(PolicyDraft.withoutEviction().reservations(0));
    Chaos chaos = new Chaos(world, random, flavours);
    try {
      for (int round = 0; round < ROUNDS; round++) {
        for (int action = 0; action < ACTIONS_IN_A_ROUND; action++) {
          chaos.act();
        }

        if (Collections.disjoint(flavours, Set.of(Flavour.FAULTS, Flavour.HIDDEN_RULES))) {
          checkThatNoGangNeedsTheClock(world);
        }
        if (!flavours.contains(Flavour.INTER_POD_RULES)) {
          // Refusals that stand must not keep the engine trying. Those of pods that need their
          // peers do.
          world.settle();
        }
        world.scheduler().acceptOnly((_, _) -> true);
        world.settle();
        world.checkNoGangCouldStart();
        if (round % 4 == 3) {
          checkThatANewEngineAgrees(world);
        }
      }
    } catch (AssertionError | RuntimeException failure) {
      List<Object> history = world.history();
      history
          .subList(Math.max(0, history.size() - SHOWN_HISTORY), history.size())
          .forEach(System.out::println);
      throw new AssertionError("seed %d with %s: %s".formatted(seed, flavours, failure), failure);
    }
    return world.history();
  }

  /** Only a refusal is worth a pause: all else that helps a gang wakes it at once. */
  private static void checkThatNoGangNeedsTheClock(World world) {
    world.runFor(0);
    if (!world.scheduler().hasFailedAWaitingPod()) {
      world.checkNoGangCouldStart();
    }
  }

  /** Starting from nothing shows up a gang that was not woken, or a reason that was left stale. */
  private static void checkThatANewEngineAgrees(World world) {
    Map<String, Decision.GroupReport> reports = Map.copyOf(world.store().groupReports);
    // A new engine has not heard the refusals, and keeps no minResources back.
    boolean keptSomethingBack =
        reports.keySet().stream()
            .anyMatch(name -> String.valueOf(world.reason(name)).contains("kept for"));
    boolean knowsAsMuch = !keptSomethingBack && !world.scheduler().hasFailedAWaitingPod();
    world.takeDecisions();
    world.restart();
    world.settle();
    if (!keptSomethingBack) {
      assertThat(world.takeDecisions()).noneMatch(Decision.Nominate.class::isInstance);
    }
    if (knowsAsMuch) {
      reports.forEach((name, report) -> assertThat(world.report(name)).isEqualTo(report));
    }
  }
}
