package io.merapi.engine.simulation;

import static io.merapi.engine.simulation.Dice.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.world.Scene;
import io.merapi.engine.world.World;
import java.util.List;
import java.util.Map;

/** One run: spells of chaos, each followed by a calm in which the engine must come to rest. */
final class Simulation {
  private static final int ROUNDS = 8;
  private static final int ACTIONS_IN_A_ROUND = 60;
  private static final int ARRIVALS_IN_A_CALM = 2;

  /** Longer than any pause that the engine takes, and shorter than most pods run. */
  private static final long LULL = 6 * MINUTE;

  private final World world;
  private final Dice dice;
  private final Auditor auditor;

  Simulation(World world, Dice dice) {
    this.world = world;
    this.dice = dice;
    this.auditor = new Auditor(world);
    world.observe(auditor);
  }

  void run() {
    Chaos chaos = new Chaos(world, dice);
    for (int round = 0; round < ROUNDS; round++) {
      for (int action = 0; action < ACTIONS_IN_A_ROUND; action++) {
        chaos.act();
      }
      chaos.relent();
      if (!dice.has(Flavour.INTER_POD_RULES) && dice.has(Flavour.HIDDEN_RULES)) {
        // Refusals that stand must not keep the engine trying. Those of pods that need their peers
        // do.
        world.settleUntilLull(LULL);
      }
      world.scheduler().acceptOnly((_, _) -> true);
      comeToRest();
      for (int arrival = 0; arrival < ARRIVALS_IN_A_CALM; arrival++) {
        chaos.submitGang();
        comeToRest();
      }
      if (round % 4 == 3) {
        world.settle();
        reports().checkNoBrokenGangLingers();
        checkThatRepeatsDecideNothing();
        checkThatANewEngineAgrees();
      }
    }
  }

  private void comeToRest() {
    auditor.beginCalm();
    world.settleUntilLull(LULL);
    auditor.endCalm();
    new Idleness(scene(), world.store(), auditor::hasLostAPlan).check();
    reports().check(auditor::hasLostAPlan);
  }

  private void checkThatRepeatsDecideNothing() {
    world.takeDecisions();
    world.store().listObjects(dice.random()).forEach(world::apply);
    world.settle();
    assertThat(world.takeDecisions()).as("the decisions after repeated events").isEmpty();
  }

  /** Starting from nothing shows up a gang that was not woken, or a reason that was left stale. */
  private void checkThatANewEngineAgrees() {
    Map<String, Decision.GroupReport> reports = Map.copyOf(world.store().groupReports);
    // A new engine has not heard the refusals, and keeps no minResources back.
    boolean keptSomethingBack =
        reports.keySet().stream()
            .anyMatch(name -> String.valueOf(world.reason(name)).contains("kept for"));
    boolean knowsAsMuch = !keptSomethingBack && !world.scheduler().hasFailedAWaitingPod();
    boolean hadReservations = reports.values().stream().anyMatch(each -> each.booking() != null);
    world.restart();
    world.settle();
    List<Decision> decisions = world.takeDecisions();
    if (knowsAsMuch && !hadReservations) {
      assertThat(decisions)
          .as("the decisions of a new engine")
          .noneMatch(Decision.Nominate.class::isInstance);
      reports.forEach((name, report) -> assertThat(world.report(name)).isEqualTo(report));
    }
  }

  private Reports reports() {
    return new Reports(scene(), world.store());
  }

  private Scene scene() {
    return world.outlook().bound(world.now());
  }
}
