package io.merapi.engine.planner;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Shape;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.GroupTerms;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A search for victims or for a reservation can touch every pod that runs. In a large cluster these
 * searches are spaced out, and like gangs share one, so that a backlog never ties the engine up.
 */
final class Pace {
  private static final int PODS_IN_A_MILLISECOND = 100;
  private static final int PODS_TO_SHARE_SEARCHES = 1_000;

  /** How much searching may be done at once after a quiet spell. */
  private static final long BURST = 250;

  private record Search(Object purpose, Object asker) {}

  private record Likeness(
      Queue queue,
      int priority,
      boolean isOptional,
      Amounts demand,
      List<Shape> shapes,
      @Nullable TopologyWish topology,
      GroupTerms terms) {}

  private final State state;
  private final Map<Search, Long> booked = new HashMap<>();
  private Map<Search, OptionalLong> failed = new HashMap<>();
  private long bookedUntil;

  Pace(State state) {
    this.state = state;
  }

  /** Call when anything has changed. */
  void forgetFailures() {
    failed = new HashMap<>();
  }

  /**
   * Searches now, unless it has failed with nothing changed since, or the alarm must be set for
   * later.
   *
   * @param search sets its alarm for when time alone could change its answer
   */
  <T> T attempt(Object purpose, Goal goal, Alarm alarm, T failure, Function<Alarm, T> search) {
    Search key = new Search(purpose, askerOf(goal));
    OptionalLong worthRepeatingAt = failed.get(key);
    if (worthRepeatingAt != null
        && (worthRepeatingAt.isEmpty() || !alarm.hasCome(worthRepeatingAt.getAsLong()))) {
      return failure;
    }
    if (state.now() > bookedUntil + BURST) {
      booked.clear();
    }
    if (!alarm.hasCome(booked.computeIfAbsent(key, _ -> book()))) {
      return failure;
    }
    booked.remove(key);
    Alarm own = new Alarm(state.now());
    T result = search.apply(own);
    own.moment().ifPresent(alarm::ringBy);
    if (failure.equals(result)) {
      failed.put(key, own.moment());
    }
    return result;
  }

  private long book() {
    long moment = Math.max(state.now(), bookedUntil - BURST);
    bookedUntil =
        Math.max(state.now(), bookedUntil) + state.cluster().placedPods() / PODS_IN_A_MILLISECOND;
    return moment;
  }

  private Object askerOf(Goal goal) {
    Gang gang = goal.gang();
    return state.cluster().placedPods() < PODS_TO_SHARE_SEARCHES
            || gang.live() > 0
            || !gang.subGroupRules().isEmpty()
        ? List.of(gang, goal.batches().stream().map(Batch::sample).toList())
        : new Likeness(
            goal.queue(),
            gang.priority(),
            goal.isOptional(),
            goal.demand(),
            goal.batches().stream().map(batch -> batch.sample().shape()).toList(),
            gang.topology(),
            gang.terms());
  }
}
