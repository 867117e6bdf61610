package io.merapi.engine.planner;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.eviction.Choice;
import io.merapi.engine.eviction.Evictions;
import io.merapi.engine.eviction.Rights;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Explanation;
import io.merapi.engine.protocol.Prospect;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.reservation.Backfill;
import io.merapi.engine.reservation.Desk;
import io.merapi.engine.reservation.Reservation;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rehearses a gang's turn, or a draft's, and changes nothing. */
public final class Prospects {
  /**
   * How a rehearsal ended.
   *
   * @param goal null if it did not come to a search for room
   * @param holder the gang whose reservation is in the way, or null
   * @param spots where its minimum would go, if that takes no eviction
   */
  public record Rehearsal(
      Prospect prospect, @Nullable Goal goal, @Nullable Gang holder, List<Spot> spots) {
    Rehearsal(Prospect prospect, @Nullable Goal goal, @Nullable Gang holder) {
      this(prospect, goal, holder, List.of());
    }
  }

  private final State state;
  private final Admission admission;
  private final Tickets tickets;
  private final Backlog backlog;
  private final Rights rights;
  private final Evictions evictions;
  private final Desk desk;
  private final Misses misses;

  Prospects(
      State state,
      Admission admission,
      Tickets tickets,
      Backlog backlog,
      Rights rights,
      Evictions evictions,
      Desk desk) {
    this.state = state;
    this.admission = admission;
    this.tickets = tickets;
    this.backlog = backlog;
    this.rights = rights;
    this.evictions = evictions;
    this.desk = desk;
    misses = new Misses(state);
  }

  /**
   * The gangs whose minimums wait, of all queues, in the order of their turns, and then those that
   * could not use one.
   */
  public List<Gang> line() {
    return waiters()
        .map(tickets::presentOf)
        .sorted(
            Comparator.comparing((Ticket ticket) -> !isInLine(ticket.gang()))
                .thenComparing(Ticket.ORDER))
        .map(Ticket::gang)
        .toList();
  }

  /** A draft takes the place of the gang that it is named for. */
  public Explanation.Turn turnOf(Gang gang, @Nullable Gang original) {
    Ticket own = tickets.presentOf(gang);
    List<Gang> others =
        waiters()
            .filter(other ->
                Objects.equals(other.queue(), gang.queue())
                    && !other.equals(original)
                    && isInLine(other))
            .toList();
    long ahead =
        others.stream()
            .filter(other -> Ticket.ORDER.compare(tickets.presentOf(other), own) < 0)
            .count();
    return new Explanation.Turn((int) ahead + 1, others.size() + 1);
  }

  /**
   * Call for a gang whose minimum waits.
   *
   * @param original the gang itself, the one that a draft stands for, or null for a newcomer
   */
  public Rehearsal rehearse(Gang gang, @Nullable Gang original, boolean mayEvict) {
    List<Member> ready =
        gang.waiting().stream().filter(member -> member.hindrance(state.now()) == null).toList();
    Wait wait = admission.checkSetUp(gang);
    wait = wait != null ? wait : checkEntry(gang, original);
    wait = wait != null ? wait : Roster.checkPresence(gang);
    wait = wait != null ? wait : Roster.checkReadiness(gang, ready, state.now());
    if (wait != null) {
      return new Rehearsal(waits(wait), null, null);
    }
    Goal goal =
        new Goal(
            state,
            gang,
            gang.subGroups().completableAmong(ready),
            gang.shortfall(),
            () -> checkStart(gang) == null);
    return desk.reservations().overlooking(original, () -> contend(goal, mayEvict));
  }

  private boolean isInLine(Gang gang) {
    return gang.isBroken() || backlog.includes(gang);
  }

  private Stream<Gang> waiters() {
    return state.gangs().all().stream()
        .filter(gang ->
            gang.spec() != null
                && gang.phase() != GroupPhase.COMPLETED
                && !gang.shortfall().isEmpty())
        .filter(gang -> gang.phase() == GroupPhase.PENDING || !gang.waiting().isEmpty());
  }

  private @Nullable Wait checkEntry(Gang gang, @Nullable Gang original) {
    Queue queue = Objects.requireNonNull(gang.queue());
    if (!state.policy().has(Policy.Feature.ALLOCATION)) {
      return Wait.NO_ALLOCATION;
    }
    if (queue.conduct().ordering() == QueueSpec.Ordering.FIFO
        && gang.live() == 0
        && turnOf(gang, original).place() > 1) {
      return Wait.heldBackIn(queue);
    }
    String refusal =
        gang.phase() == GroupPhase.PENDING
            ? state.policy().refusalOf(Objects.requireNonNull(gang.spec()))
            : null;
    return refusal == null ? null : Wait.of(Reason.Cause.SET_UP, refusal);
  }

  private @Nullable Wait checkStart(Gang gang) {
    return gang.hasStarted()
        ? null
        : admission.checkStart(gang, Objects.requireNonNull(gang.queue()));
  }

  private Rehearsal contend(Goal goal, boolean mayEvict) {
    Wait wait = checkStart(goal.gang());
    Gang holder = null;
    if (wait == null) {
      try (Trial trial = new Trial(state.cluster())) {
        switch (desk.backfill().rehearse(trial, goal)) {
          case Backfill.Result.Started(List<Pod> pods, List<Gang> lenders) -> {
            List<Spot> spots = Spot.of(pods);
            return new Rehearsal(starts(spots, List.of(), lenders), goal, null, spots);
          }
          case Backfill.Result.Missed(Outcome.Missed missed) -> wait = misses.after(missed, goal);
          case Backfill.Result.Barred(Reservation reservation) -> {
            wait = misses.behind(reservation, goal);
            holder = reservation.gang();
          }
          case Backfill.Result.WouldBorrow() ->
              throw new IllegalStateException("it was allowed to borrow");
        }
      }
    }
    Choice choice =
        mayEvict
                && rights.mayEvict(goal.gang())
                && state.policy().eviction().mode() == EvictionPolicy.Mode.ON
            ? desk.claims().choose(goal, new Alarm(state.now()))
            : null;
    if (choice != null && !choice.evictsNobody()) {
      return new Rehearsal(
          starts(choice.spots(), evictions.runningOf(choice), List.of()), goal, holder);
    }
    return new Rehearsal(
        waits(
            choice == null
                ? wait
                : wait.followedBy("; pods that are terminating will make room for it")),
        goal,
        holder);
  }

  private static Prospect starts(
      List<Spot> spots, List<Decision.Victim> victims, List<Gang> lenders) {
    SortedMap<String, Integer> podsByNode = new TreeMap<>();
    spots.forEach(spot -> podsByNode.merge(spot.node().name(), 1, Integer::sum));
    return new Prospect.Starts(podsByNode, victims, lenders.stream().map(Gang::ref).toList());
  }

  private static Prospect waits(Wait wait) {
    return new Prospect.Waits(new Reason(wait.cause(), wait.message().get()));
  }
}
