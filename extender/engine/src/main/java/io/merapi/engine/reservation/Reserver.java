package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Clearing;
import io.merapi.engine.clearing.Goal;
import io.merapi.engine.clearing.Occupant;
import io.merapi.engine.clearing.Spot;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Shape;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.protocol.Booking;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives reservations to the gangs whose turn it is, and keeps each sound and as early as it can be.
 */
public final class Reserver {
  /** However many node pools there are, as each placement may have to check them all. */
  private static final int MOST_OF_ROOM = 100;

  /** What decides which reservations a gang competes with. */
  public record Contender(Queue queue, Set<Shape> shapes, Reservation.Kind kind) {
    public static Contender of(Goal goal, Reservation.Kind kind) {
      return new Contender(
          goal.queue(),
          goal.batches().stream().map(batch -> batch.sample().shape()).collect(Collectors.toSet()),
          kind);
    }

    boolean couldUse(Node node) {
      return queue.nodeGroups().objection(node) == null
          && shapes.stream()
              .anyMatch(shape -> node.allocatable().covers(shape.request()) && shape.mayUse(node));
    }
  }

  /** One pod, and when it is expected to end. */
  private record Stay(Pod pod, long end, boolean isEndless, int neighboursWithoutEnd)
      implements Occupant {
    static final Comparator<Stay> SOONEST_FIRST =
        Comparator.comparingLong(Stay::end)
            .thenComparing(Stay::isEndless)
            .thenComparingInt(Stay::neighboursWithoutEnd);

    @Override
    public List<Pod> pods() {
      return List.of(pod);
    }
  }

  private final State state;
  private final Reservations reservations;
  private final Outlook outlook;
  private final Precedence precedence;
  private final Forecast forecast;

  Reserver(
      State state,
      Reservations reservations,
      Outlook outlook,
      Precedence precedence,
      Forecast forecast) {
    this.state = state;
    this.reservations = reservations;
    this.outlook = outlook;
    this.precedence = precedence;
    this.forecast = forecast;
  }

  /** Whether such a gang might have a reservation without taking another's. */
  public boolean hasVacancy(Contender contender) {
    return hasVacancy(contender, false);
  }

  public boolean isTurnOf(Goal goal, Reservation.Kind kind) {
    Gang gang = goal.gang();
    return state.policy().reservations() > 0
        && (gang.isBroken()
            || hasVacancy(Contender.of(goal, kind))
            || findYielding(goal, kind, false) != null);
  }

  /** Reserves for the goal, or moves its reservation to better nodes. Returns whether it did. */
  public boolean reserve(Goal goal, Reservation.Kind kind) {
    Gang gang = goal.gang();
    Reservation old = reservations.of(gang);
    Reservation next = plan(goal, kind);
    if (old != null) {
      old.reviewedAt = state.now();
    }
    if (next == null || (old != null && !isBetter(next, old))) {
      return false;
    }
    boolean isEndless = forecast.awaitsAnEndlessPod(next);
    if (old == null && !gang.isBroken() && !hasVacancy(Contender.of(goal, kind), isEndless)) {
      Reservation yielding = findYielding(goal, kind, isEndless);
      if (yielding == null) {
        return false;
      }
      reservations.takeAway(yielding);
    }
    next.isFirm = old == null ? reservations.hasLapsedFor(gang) : old.isFirm;
    next.reviewedAt = state.now();
    next.isEndless = isEndless;
    reservations.put(next);
    dropThoseSpoiltBy(next);
    return true;
  }

  /**
   * Sees that a reservation can still be taken up, on its spots or on others, or else lets it
   * lapse. Returns whether it was moved.
   */
  public boolean renew(Reservation reservation, boolean mayMove) {
    try (Trial trial = new Trial(state.cluster())) {
      if (isStuck(reservation) || (!reservation.isClaim() && state.policy().reservations() == 0)) {
        reservations.lapse(reservation);
      } else if (!outlook.holds(trial, reservation)) {
        List<Spot> spots = mayMove ? outlook.findOtherSpots(trial, reservation) : null;
        if (spots == null) {
          reservations.lapse(reservation);
        } else {
          reservations.move(reservation, spots);
          return true;
        }
      }
      return false;
    }
  }

  /** A claim counts toward its queue's guarantee and share, so no gang may go by a dead one. */
  public void dropStuckClaims() {
    reservations.all().stream()
        .filter(reservation -> reservation.isClaim() && isStuck(reservation))
        .toList()
        .forEach(reservations::lapse);
  }

  /** Call when its holder has had a turn and still waits, for what this kind says. */
  public void noteWaiting(Reservation reservation, Reservation.Kind kind, Alarm alarm) {
    for (Pod pod : reservation.awaited()) {
      Long end = forecast.endOf(pod);
      alarm.ringBy(end == null ? Long.MAX_VALUE : end);
    }
    if (reservation.isClaim()) {
      return;
    }
    Forecast.Start start = forecast.startOf(reservation);
    boolean isEndless = forecast.awaitsAnEndlessPod(reservation);
    if (reservation.kind != kind
        || reservation.isEndless != isEndless
        || !start.equals(reservation.lastStart)) {
      reservations.noteChange();
    }
    reservation.kind = kind;
    reservation.lastStart = start;
    reservation.isEndless = isEndless;
    int resource = state.shares().dominantResource(reservation.goal.demand());
    reservation.isFirm |=
        reservation.hasSeenAPodGo
            || (resource >= 0
                && Outlook.keptFor(List.of(reservation)).values().stream()
                    .anyMatch(kept -> kept.get(resource) > 0));
  }

  /** What the gang's PodGroup should show, or null. */
  public @Nullable Booking bookingOf(Gang gang) {
    Reservation reservation = reservations.of(gang);
    if (reservation == null) {
      return null;
    }
    Forecast.Start start = forecast.startOf(reservation);
    return new Booking(reservation.nodeNames(), start.isKnown() ? start.notBefore() : null);
  }

  private boolean isStuck(Reservation reservation) {
    return reservation.awaited().stream()
        .anyMatch(
            pod -> !forecast.isLeaving(pod) && (reservation.isClaim() || pod.spec().terminating()));
  }

  private boolean hasVacancy(Contender contender, boolean isEndless) {
    int most = state.policy().reservations();
    return contender.kind() == Reservation.Kind.QUOTA
        ? most > 0 && rivals(contender, isEndless).isEmpty()
        : rivals(contender, isEndless).size() < most
            && reservations.all().stream()
                    .filter(other -> other.kind == Reservation.Kind.ROOM)
                    .count()
                < MOST_OF_ROOM;
  }

  /** One that waits for a service may wait for ever, and so keeps only its like from their turn. */
  private List<Reservation> rivals(Contender contender, boolean isEndless) {
    return reservations.all().stream()
        .filter(other -> other.kind == contender.kind() && !other.gang().isBroken())
        .filter(other ->
            contender.kind() == Reservation.Kind.QUOTA
                ? other.goal.queue().equals(contender.queue())
                : other.nodes.stream().anyMatch(contender::couldUse))
        .filter(other -> isEndless || !other.isEndless)
        .toList();
  }

  /** Gangs can come before each other in a circle, which must not turn while nothing changes. */
  private boolean prevails(Goal goal, Reservation other) {
    return !reservations.isOutranked(goal.gang()) && precedence.comesBefore(goal, other);
  }

  private @Nullable Reservation findYielding(Goal goal, Reservation.Kind kind, boolean isEndless) {
    return rivals(Contender.of(goal, kind), isEndless).reversed().stream()
        .filter(other -> prevails(goal, other))
        .findFirst()
        .orElse(null);
  }

  private @Nullable Reservation plan(Goal goal, Reservation.Kind kind) {
    List<Reservation> respected =
        reservations.allBut(goal.gang()).stream()
            .filter(other -> !prevails(goal, other) && !other.lenders.contains(goal.gang()))
            .toList();
    List<Spot> taken = respected.stream().flatMap(other -> other.spots.stream()).toList();
    try (Trial trial = new Trial(state.cluster())) {
      Clearing.Result<Stay> found = Clearing.find(trial, goal, taken, staysBeside(goal.gang()));
      if (found == null) {
        return null;
      }
      Reservation planned =
          new Reservation(
              kind, goal, found.spots(), found.occupants().stream().map(Stay::pod).toList());
      return outlook.canJoin(respected, trial, planned) ? planned : null;
    }
  }

  /**
   * The pods that will end, the soonest first. Of the rest, those of the least busy nodes come
   * first.
   */
  private List<Stay> staysBeside(Gang gang) {
    List<Stay> stays = new ArrayList<>();
    for (Node node :
        state.cluster().nodes().all().stream()
            .filter(node -> !node.pods().isEmpty())
            .sorted(Node.BY_NAME)
            .toList()) {
      List<Pod> withoutEnd = new ArrayList<>();
      for (Pod pod : node.pods().stream().sorted(Comparator.comparing(Pod::name)).toList()) {
        Member member = state.gangs().memberOf(pod);
        Long end =
            forecast.isOnCall(pod, gang) && !pod.spec().terminating()
                ? Long.valueOf(Long.MIN_VALUE)
                : forecast.endOf(pod);
        if (member != null && member.gang().equals(gang) && member.isLive()) {
          continue;
        }
        if (end != null) {
          stays.add(new Stay(pod, end, false, 0));
        } else if (member != null && !pod.spec().terminating()) {
          withoutEnd.add(pod);
        }
      }
      withoutEnd.forEach(pod ->
          stays.add(new Stay(pod, Long.MAX_VALUE, forecast.isEndless(pod), withoutEnd.size())));
    }
    stays.sort(Stay.SOONEST_FIRST);
    return stays;
  }

  /** Each move is strictly for the better, so the holder cannot be moved about for ever. */
  private boolean isBetter(Reservation next, Reservation old) {
    Forecast.Start nextStart = forecast.startOf(next);
    Forecast.Start oldStart = forecast.startOf(old);
    int extraPods = forecast.inTheWayOf(next).size() - forecast.inTheWayOf(old).size();
    if (forecast.inTheWayOf(next).isEmpty()) {
      return extraPods < 0;
    }
    if (forecast.awaitsAnEndlessPod(next) != forecast.awaitsAnEndlessPod(old)) {
      return forecast.awaitsAnEndlessPod(old);
    }
    return oldStart.isKnown()
        ? nextStart.isKnown() && nextStart.notBefore() < oldStart.notBefore()
        : extraPods < 0 || (extraPods == 0 && nextStart.isKnown());
  }

  private void dropThoseSpoiltBy(Reservation reservation) {
    try (Trial trial = new Trial(state.cluster())) {
      reservations.allBut(reservation.gang()).stream()
          .filter(other ->
              prevails(reservation.goal, other)
                  && !(outlook.holds(trial, other) && outlook.holds(trial, reservation)))
          .forEach(reservations::takeAway);
    }
  }
}
