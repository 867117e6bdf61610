package io.merapi.cli.simulation;

import io.merapi.cli.scenario.Scenario;
import io.merapi.cli.scenario.Workload;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.SequencedSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * First come, first served, with or without EASY backfill: a later job may start if, going by the
 * estimates, that does not delay the first in line. It knows amounts alone, and no queue or
 * priority.
 */
public final class Textbook {
  private static final long NEVER = Long.MAX_VALUE;

  private record Entry(Workload job, PodSpec sample, Resources pod, int size) {
    long expectedEnd(long start) {
      Long estimate = job.group().group().terms().runningEstimate();
      return estimate == null ? NEVER : start + estimate;
    }
  }

  private record Run(Entry entry, List<Integer> nodes, long start, long end) {}

  private final Scenario scenario;
  private final Floor floor;
  private final Floor empty;
  private final Allocation allocation;
  private final SequencedSet<Entry> line = new LinkedHashSet<>();
  private final PriorityQueue<Run> running =
      new PriorityQueue<>(Comparator.comparingLong(Run::end));
  private final List<Fate> fates = new ArrayList<>();
  private long now;

  private Textbook(Scenario scenario) {
    this.scenario = scenario;
    floor = new Floor(scenario.nodes());
    empty = new Floor(floor);
    allocation = new Allocation(scenario);
  }

  /** The jobs must be gangs of like pods that end. */
  public static Outcome run(Scenario scenario, boolean backfills, IntConsumer progress) {
    return new Textbook(scenario).run(backfills, progress);
  }

  private Outcome run(boolean backfills, IntConsumer progress) {
    Deque<Workload> coming = new ArrayDeque<>(scenario.jobs());
    while (!coming.isEmpty() || !running.isEmpty()) {
      now =
          Math.min(
              coming.isEmpty() ? NEVER : coming.element().submittedAt(),
              running.isEmpty() ? NEVER : running.element().end());
      while (!running.isEmpty() && running.element().end() <= now) {
        finish(running.remove());
      }
      while (!coming.isEmpty() && coming.element().submittedAt() <= now) {
        submit(coming.remove());
      }
      while (!line.isEmpty() && floor.roomFor(line.getFirst().pod()) >= line.getFirst().size()) {
        Entry first = line.getFirst();
        start(first, floor.choose(first.pod(), first.size()));
      }
      if (backfills && line.size() > 1) {
        backfill();
      }
      allocation.note((double) (now - scenario.start()));
      progress.accept(fates.size());
    }
    fates.sort(Comparator.comparingLong(Fate::submittedAt));
    return new Outcome.Replayed(fates, List.of(), allocation.levels());
  }

  private void submit(Workload job) {
    List<Workload.Replica> replicas = job.replicas().get();
    PodSpec sample = replicas.getFirst().present();
    Entry entry = new Entry(job, sample, sample.shape().request(), replicas.size());
    if (Objects.requireNonNull(sample.membership()).obstacle() == null
        && empty.roomFor(entry.pod()) >= entry.size()) {
      line.add(entry);
    } else {
      fates.add(fateOf(entry, null, null, "it does not fit the empty cluster"));
    }
  }

  private void backfill() {
    Entry first = line.getFirst();
    Floor then = new Floor(floor);
    long shadow = now;
    for (Run run :
        running.stream().sorted(Comparator.comparingLong(this::expectedEndOf)).toList()) {
      if (expectedEndOf(run) > shadow && then.roomFor(first.pod()) >= first.size()) {
        break;
      }
      shadow = Math.max(shadow, expectedEndOf(run));
      then.take(run.entry().pod(), run.nodes(), -1);
    }
    Map<Resources, Long> rooms = new HashMap<>();
    for (Entry entry : line.stream().skip(1).toList()) {
      if (rooms.computeIfAbsent(entry.pod(), floor::roomFor) >= entry.size()) {
        boolean endsInTime = shadow != NEVER && entry.expectedEnd(now) <= shadow;
        List<Integer> nodes =
            floor.choose(
                entry.pod(),
                entry.size(),
                endsInTime ? _ -> 0 : then.displacement(entry.pod(), first.pod()));
        then.take(entry.pod(), nodes, endsInTime ? 0 : 1);
        if (endsInTime || (shadow != NEVER && then.roomFor(first.pod()) >= first.size())) {
          start(entry, nodes);
          rooms.clear();
        } else {
          then.take(entry.pod(), nodes, -1);
        }
      }
    }
  }

  private long expectedEndOf(Run run) {
    return Math.max(now, run.entry().expectedEnd(run.start()));
  }

  private void start(Entry entry, List<Integer> nodes) {
    line.remove(entry);
    floor.take(entry.pod(), nodes, 1);
    allocation.count(entry.sample(), entry.size());
    running.add(new Run(entry, nodes, now, now + Objects.requireNonNull(entry.job().runTime())));
  }

  private void finish(Run run) {
    Entry entry = run.entry();
    floor.take(entry.pod(), run.nodes(), -1);
    allocation.count(entry.sample(), -entry.size());
    fates.add(fateOf(entry, run.start() - scenario.start(), now - scenario.start(), ""));
  }

  private Fate fateOf(
      Entry entry, @Nullable Long startedAt, @Nullable Long endedAt, String reason) {
    Workload job = entry.job();
    return new Fate(
        job.name(),
        job.group().group().queue(),
        entry.size(),
        entry.size() * allocation.gpusOf(entry.sample()),
        job.submittedAt() - scenario.start(),
        startedAt,
        endedAt,
        false,
        reason);
  }
}
