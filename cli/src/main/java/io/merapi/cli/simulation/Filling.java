package io.merapi.cli.simulation;

import io.merapi.cli.scenario.Scenario;
import io.merapi.cli.scenario.Workload;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Policy;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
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
    // Room that is in use must be known before any is given out.
    IdentityHashMap<Workload, Course> running = new IdentityHashMap<>();
    Map<String, Course> coursesOfPods = new HashMap<>();
    Function<Workload, Course> submit =
        job -> {
          Course course = new Course(job, driver, allocation);
          course.uids().forEach(uid -> coursesOfPods.put(uid, course));
          return course;
        };
    scenario.jobs().stream()
        .filter(
            job -> job.replicas().get().stream().anyMatch(replica -> replica.present().holdsRoom()))
        .forEach(job -> running.put(job, submit.apply(job)));
    for (Workload job : scenario.jobs()) {
      Course course = Objects.requireNonNullElseGet(running.get(job), () -> submit.apply(job));
      driver.settle(decision -> {
        if (decision instanceof Decision.Bind bind) {
          for (Decision.Placement placement : bind.placements()) {
            Objects.requireNonNull(coursesOfPods.get(placement.pod().uid())).bind(placement);
          }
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
