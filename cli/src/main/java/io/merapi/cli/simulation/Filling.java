package io.merapi.cli.simulation;

import io.merapi.cli.scenario.Scenario;
import io.merapi.cli.scenario.Workload;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Policy;
import java.util.function.IntConsumer;

/**
 * Offers each job once. One that does not start at once is dropped, and none ends or is evicted.
 */
public final class Filling {
  private Filling() {}

  /** Tells how many jobs have been offered, as it goes. */
  public static Outcome run(Scenario scenario, Policy policy, IntConsumer progress) {
    Driver driver = new Driver(scenario, policy.withEviction(EvictionPolicy.Mode.OFF));
    Allocation allocation = new Allocation(scenario);
    int offered = 0;
    int placed = 0;
    double asked = 0;
    for (Workload job : scenario.jobs()) {
      Course course = new Course(job, driver, allocation);
      driver.settle(decision -> {
        if (decision instanceof Decision.Bind bind) {
          bind.placements().forEach(course::bind);
        }
      });
      if (course.waits()) {
        course.withdraw();
      } else {
        placed++;
      }
      asked += course.fate(scenario.start()).gpus();
      allocation.note(allocation.percentOfGpus(asked));
      progress.accept(++offered);
    }
    return new Outcome.Filled(offered, placed, allocation.levels());
  }
}
