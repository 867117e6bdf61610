package io.merapi.engine.reservation;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.eviction.Departures;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.spec.PodTimes;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timing;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When pods are expected to end, and so when a reservation can be taken up. */
final class Forecast {
  /**
   * When a reservation's awaited pods will have gone.
   *
   * @param notBefore the last of the ends that are known
   * @param isKnown whether they all are
   */
  record Start(long notBefore, boolean isKnown) {}

  /** A pod that ends on time takes a while to show it, which is no reason to give up its node. */
  private static final long TIME_TO_STOP = 60_000;

  private final State state;
  private final Departures departures;

  Forecast(State state, Departures departures) {
    this.state = state;
    this.departures = departures;
  }

  /** Null if nothing says, or the pod has outrun what did. */
  @Nullable Long endOf(Pod pod) {
    PodTimes times = pod.spec().times();
    Member member = state.gangs().memberOf(pod);
    if (pod.spec().terminating() || (member != null && member.isDoomed())) {
      return times.goneBy() != null && times.goneBy() > state.now()
          ? times.goneBy()
          : departures.deadlineOf(pod);
    }
    Long estimate = member == null ? times.activeDeadline() : member.estimate();
    if (estimate == null) {
      return null;
    }
    long end = Timing.after(Objects.requireNonNullElse(times.startedAt(), state.now()), estimate);
    end = end > state.now() ? end : Timing.after(end, TIME_TO_STOP);
    return end > state.now() ? end : null;
  }

  boolean isLeaving(Pod pod) {
    return departures.deadlineOf(pod) != null;
  }

  /** Whether the pod runs in this gang's room only until that is asked back. */
  boolean isOnCall(Pod pod, Gang lender) {
    Member member = state.gangs().memberOf(pod);
    return member != null && lender.isOwed(member, false);
  }

  /** Whether the pod runs until somebody deletes it. */
  boolean isEndless(Pod pod) {
    return pod.spec().times().endless() && endOf(pod) == null;
  }

  boolean awaitsAnEndlessPod(Reservation reservation) {
    return inTheWayOf(reservation).stream().anyMatch(this::isEndless);
  }

  Start startOf(Reservation reservation) {
    long last = Long.MIN_VALUE;
    boolean isKnown = true;
    for (Pod pod : inTheWayOf(reservation)) {
      Long end = endOf(pod);
      isKnown &= end != null;
      last = end == null ? last : Math.max(last, end);
    }
    return new Start(last, isKnown && last > Long.MIN_VALUE);
  }

  /**
   * Some other pods that will have gone by its start, if that is known. To find all would cost too
   * much.
   */
  List<Pod> othersEndingInTime(Reservation reservation) {
    Start start = startOf(reservation);
    if (!start.isKnown()) {
      return List.of();
    }
    Stream<Gang> inTheWay =
        reservation.awaited().stream()
            .map(state.gangs()::memberOf)
            .filter(Objects::nonNull)
            .map(Member::gang);
    return Stream.concat(inTheWay, reservation.passersBy.stream())
        .distinct()
        .flatMap(gang -> gang.members().stream().filter(Member::isLive).map(Member::pod))
        .filter(pod -> pod.node() != null && !reservation.awaited.containsKey(pod))
        .filter(pod -> Objects.requireNonNullElse(endOf(pod), Long.MAX_VALUE) <= start.notBefore())
        .toList();
  }

  /** The awaited pods that the holder cannot simply recall. */
  List<Pod> inTheWayOf(Reservation reservation) {
    return reservation.awaited().stream()
        .filter(pod -> !isOnCall(pod, reservation.gang()))
        .toList();
  }
}
