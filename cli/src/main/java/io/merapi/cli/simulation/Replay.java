package io.merapi.cli.simulation;

import io.merapi.cli.scenario.Scenario;
import io.merapi.cli.scenario.Workload;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.Policy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;

/** Submits each job at its time, and lets it run to its end. */
public final class Replay {
  /** With nothing left to come or end, jobs get so long to start, as by an SLA or a cool-down. */
  private static final long PATIENCE = Duration.ofDays(7).toMillis();

  private static final int MOST_ROUNDS_OF_REASONS = 100_000;

  /** It is stale if its job has been evicted since. */
  private record Ending(long at, long serial, Course course) {}

  private final Scenario scenario;
  private final Driver driver;
  private final Allocation allocation;
  private final Deque<Workload> coming;
  private final List<Course> courses = new ArrayList<>();
  private final Map<GroupRef, Course> byGroup = new HashMap<>();
  private final Map<String, Course> byPod = new HashMap<>();
  private final List<Outcome.Eviction> evictions = new ArrayList<>();
  private final PriorityQueue<Ending> endings =
      new PriorityQueue<>(Comparator.comparingLong(Ending::at).thenComparingLong(Ending::serial));
  private long serial;
  private int ended;
  private boolean hasChanged = true;

  private Replay(Scenario scenario, Policy policy) {
    this.scenario = scenario;
    driver = new Driver(scenario, policy);
    driver.setSuccessors(pod -> Objects.requireNonNull(byPod.get(pod.uid())).successorOf(pod));
    allocation = new Allocation(scenario);
    coming = new ArrayDeque<>(scenario.jobs());
  }

  /** Tells how many jobs have ended, as it goes. */
  public static Outcome run(Scenario scenario, Policy policy, IntConsumer progress) {
    return new Replay(scenario, policy).run(progress);
  }

  private Outcome run(IntConsumer progress) {
    long limit = scenario.start();
    for (long next = limit;
        next <= limit;
        next = Math.min(nextHappening(), driver.nextDeadline())) {
      driver.moveTo(next);
      boolean hasHappened = nextHappening() <= driver.now();
      step();
      progress.accept(ended);
      if (nextHappening() != Long.MAX_VALUE) {
        limit = nextHappening();
      } else if (hasHappened) {
        limit = driver.now() + PATIENCE;
      }
    }
    askForReasons();
    return new Outcome.Replayed(
        courses.stream().map(course -> course.fate(scenario.start())).toList(),
        evictions,
        allocation.levels());
  }

  private long nextHappening() {
    while (!endings.isEmpty() && endings.element().at() != endings.element().course().end()) {
      endings.remove();
    }
    return Math.min(
        endings.isEmpty() ? Long.MAX_VALUE : endings.element().at(),
        coming.isEmpty() ? Long.MAX_VALUE : coming.element().submittedAt());
  }

  private void step() {
    while (nextHappening() <= driver.now()) {
      hasChanged = true;
      if (!endings.isEmpty() && endings.element().at() <= driver.now()) {
        Course course = endings.remove().course();
        course.uids().forEach(byPod::remove);
        byGroup.remove(course.group());
        course.finish();
        ended++;
      } else {
        submit(coming.remove());
      }
    }
    driver.settle(this::perform);
    if (hasChanged) {
      allocation.note((double) (driver.now() - scenario.start()));
      hasChanged = false;
    }
  }

  private void submit(Workload job) {
    Course course = new Course(job, driver, allocation);
    courses.add(course);
    byGroup.put(course.group(), course);
    course.uids().forEach(uid -> byPod.put(uid, course));
    bookEnd(course);
  }

  private void perform(Decision decision) {
    if (decision instanceof Decision.Bind bind) {
      hasChanged = true;
      for (Decision.Placement placement : bind.placements()) {
        Course course = Objects.requireNonNull(byPod.get(placement.pod().uid()));
        if (course.bind(placement)) {
          bookEnd(course);
        }
      }
    } else if (decision instanceof Decision.Evict order && !order.dryRun()) {
      hasChanged = true;
      order.victims().stream()
          .collect(
              Collectors.groupingBy(
                  Decision.Victim::group, LinkedHashMap::new, Collectors.toList()))
          .forEach((group, victims) ->
              evict(Objects.requireNonNull(byGroup.get(group)), victims, order.gang()));
    }
  }

  private void evict(Course course, List<Decision.Victim> victims, GroupRef winner) {
    List<String> uids = victims.stream().map(victim -> victim.pod().uid()).toList();
    uids.forEach(byPod::remove);
    double lost = course.evict(uids);
    course.uids().forEach(uid -> byPod.put(uid, course));
    Decision.Ground ground = victims.getFirst().ground();
    String why =
        ground.name().toLowerCase(Locale.ROOT).replace('_', ' ')
            + (ground.hasAWinner()
                ? " for " + Objects.requireNonNull(byGroup.get(winner)).name()
                : "");
    evictions.add(
        new Outcome.Eviction(
            driver.now() - scenario.start(), course.name(), uids.size(), why, lost));
  }

  private void bookEnd(Course course) {
    if (course.end() != Long.MAX_VALUE) {
      endings.add(new Ending(course.end(), serial++, course));
    }
  }

  private void askForReasons() {
    Set<Course> silent = courses.stream().filter(Course::waits).collect(Collectors.toSet());
    long next = driver.now() + Driver.SILENCE;
    for (int round = 0;
        !silent.isEmpty() && next != Long.MAX_VALUE && round < MOST_ROUNDS_OF_REASONS;
        round++) {
      driver.moveTo(next);
      driver.settle(decision -> {
        if (decision instanceof Decision.GroupReport report && report.reason() != null) {
          Course course = Objects.requireNonNull(byGroup.get(report.group()));
          if (silent.remove(course)) {
            course.explain(report.reason().message());
          }
        }
      });
      next = driver.nextDeadline();
    }
  }
}
