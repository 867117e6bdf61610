package io.merapi.bench.cluster;

import java.util.Locale;
import java.util.function.Predicate;

/** What is measured, in the order in which the cluster grows. */
enum Scenario {
  BACKLOG(1_000, _ -> true, Loads::backlog),
  /** The same while 8,000 pods run. */
  CROWDED(1_000, Contender::isMerapi, Loads::backlog),
  STEADY(1_000, Contender::schedules, Loads::steadyGangs),
  JOBS(1_000, Contender::knowsGangs, Loads::jobs),
  FULL(1_000, Contender::schedules, Loads::departures),
  WIDE(5_000, _ -> true, Loads::backlog),
  QUIET(5_000, Contender::schedules, Loads::lonePods);

  interface Run {
    Sample on(Loads loads) throws InterruptedException;
  }

  final int nodes;
  final Predicate<Contender> suits;
  final Run run;

  Scenario(int nodes, Predicate<Contender> suits, Run run) {
    this.nodes = nodes;
    this.suits = suits;
    this.run = run;
  }

  /** Whether it runs code that no backlog does, such as webhooks. */
  boolean needsRehearsal() {
    return this == STEADY || this == JOBS || this == QUIET;
  }

  void prepare(Loads loads) throws InterruptedException {
    if (this == CROWDED) {
      loads.populate(8_000);
    } else if (this == FULL) {
      loads.fill();
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
