package io.merapi.engine.planner;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.reservation.Line;
import io.merapi.engine.reservation.Reservations;
import io.merapi.engine.share.Namespace;
import io.merapi.engine.share.Shares;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timing;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out each gang's place in line. */
final class Tickets implements Line {
  /** Added to each wait, so that among newcomers the shortest goes first. */
  private static final double GRACE = 10 * 60_000;

  /** At 2 the longest waits grow, and at 3 the mean does. See docs/reservations.md. */
  private static final double WEIGHT_OF_WAITING = 2.5;

  private final State state;
  private final Reservations reservations;

  Tickets(State state, Reservations reservations) {
    this.state = state;
    this.reservations = reservations;
  }

  /** A head start keeps no reservation from a gang that is larger, or gives no estimate. */
  @Override
  public boolean isAhead(Goal goal, Goal holder) {
    Ticket own = presentOf(goal.gang());
    Ticket others = presentOf(holder.gang());
    boolean mayBePassed =
        goal.estimate() != null
            && state.shares().dominantShare(goal.demand())
                <= state.shares().dominantShare(holder.demand());
    return Ticket.ORDER.compare(
                own.createdAt(createdAt(goal.gang())), others.createdAt(createdAt(holder.gang())))
            < 0
        && !(mayBePassed && Ticket.ORDER.compare(others, own) < 0);
  }

  Ticket presentOf(Gang gang) {
    return weigh(ownOf(gang, stageOf(gang)));
  }

  /**
   * The ticket for a later turn in this round, if an older gang of its queue has a reservation, or
   * else null. The gaps beside that go to small, short gangs first, but waiting weighs more.
   */
  @Nullable Ticket toFillGaps(Ticket turn) {
    Gang gang = turn.gang();
    if (turn.stage() != Ticket.Stage.MINIMUM
        || turn.gapRank() > 0
        || !favoursTheShort(gang)
        || !reservations.haveOneOfAnElder(gang)) {
      return null;
    }
    double wait = GRACE + Math.max(0, state.now() - createdAt(gang));
    long estimate = Objects.requireNonNullElse(estimateOf(gang), state.policy().headStart());
    // Without an estimate a gang's size says little, and such gangs keep to the order of their
    // ages.
    double work =
        (1.0 + estimate) * (estimateOf(gang) == null ? 1 : Math.max(1, gang.shortfall().total()));
    return turn.fillingGaps(work / Math.pow(wait, WEIGHT_OF_WAITING));
  }

  @Override
  public boolean isOverdue(Gang gang) {
    return deadlineOf(gang) <= state.now() && !gang.shortfall().isEmpty();
  }

  /** When its SLA runs out, or the end of time. */
  long deadlineOf(Gang gang) {
    GroupSpec spec = gang.spec();
    Long patience =
        gang.terms().slaWaitingTime() != null
            ? gang.terms().slaWaitingTime()
            : state.policy().slaWaitingTime();
    return spec == null || patience == null || !state.policy().has(Policy.Feature.SLA)
        ? Long.MAX_VALUE
        : Timing.after(spec.createdAt(), patience);
  }

  /** What depends on the gang alone, and so stays as it is while the gang is in line. */
  Ticket ownOf(Gang gang, Ticket.Stage stage) {
    GroupSpec spec = gang.spec();
    return new Ticket(
        gang,
        stage,
        urgencyOf(gang, stage),
        Shares.Place.LEVEL,
        state.policy().has(Policy.Feature.PRIORITY)
                || orderingOf(gang) == QueueSpec.Ordering.PRIORITY
            ? gang.priority()
            : 0,
        spec == null || orderingOf(gang) == QueueSpec.Ordering.FIFO
            ? List.of()
            : state.policy().ranksOf(spec),
        orderingOf(gang) == QueueSpec.Ordering.FIFO || stage == Ticket.Stage.SURPLUS
            ? Long.MAX_VALUE
            : deadlineOf(gang),
        Shares.Place.LEVEL,
        isFair(gang, Policy.Feature.JOB_FAIRNESS)
            ? state.shares().dominantShare(gang.books().standing().total().snapshot())
            : 0,
        0,
        createdAt(gang) - headStartOf(gang));
  }

  private long headStartOf(Gang gang) {
    Long estimate = favoursTheShort(gang) ? estimateOf(gang) : null;
    return estimate == null ? 0 : Math.max(0, state.policy().headStart() - estimate);
  }

  private boolean favoursTheShort(Gang gang) {
    return state.policy().headStart() > 0
        && gang.live() == 0
        && orderingOf(gang) != QueueSpec.Ordering.FIFO;
  }

  private static @Nullable Long estimateOf(Gang gang) {
    return gang.waiting().isEmpty()
        ? gang.terms().runningEstimate()
        : Member.longestEstimateOf(gang.waiting());
  }

  private static long createdAt(Gang gang) {
    GroupSpec spec = gang.spec();
    return spec == null ? 0 : spec.createdAt();
  }

  /** Adds where its queue and its namespace stand now. */
  Ticket weigh(Ticket own) {
    Namespace namespace = namespaceThatCounts(own.gang());
    return own.among(
        state.shares().placeOf(queueOf(own.gang())),
        namespace == null ? Shares.Place.LEVEL : state.shares().placeOf(namespace));
  }

  Queue queueOf(Gang gang) {
    return Objects.requireNonNullElse(gang.queue(), state.queues().root());
  }

  @Nullable Namespace namespaceThatCounts(Gang gang) {
    return isFair(gang, Policy.Feature.NAMESPACE_FAIRNESS) ? gang.namespace() : null;
  }

  Ticket.Stage stageOf(Gang gang) {
    if (reservations.isClaimant(gang)) {
      return Ticket.Stage.CLAIM;
    } else if (gang.isBroken()) {
      return Ticket.Stage.REPAIR;
    } else if (gang.shortfall().isEmpty()) {
      return gang.isPromisedMore() || gang.live() == 0
          ? Ticket.Stage.MINIMUM
          : Ticket.Stage.SURPLUS;
    } else if (reservations.hasLapsedFor(gang)) {
      return Ticket.Stage.LAPSED;
    }
    return isOverdue(gang) ? Ticket.Stage.OVERDUE : Ticket.Stage.MINIMUM;
  }

  private long urgencyOf(Gang gang, Ticket.Stage stage) {
    return switch (stage) {
      // The lower a broken gang's highest tier, the fewer nodes can repair it.
      case REPAIR, SUBGROUP_REPAIR ->
          gang.topologyWishes().stream()
              .map(state.topology().tree()::highestTierFor)
              .filter(Objects::nonNull)
              .reduce(Integer.MAX_VALUE, Math::min);
      case OVERDUE -> deadlineOf(gang);
      case BORROWING ->
          gang.waiting().stream()
              .mapToLong(member -> Objects.requireNonNullElse(member.estimate(), Long.MAX_VALUE))
              .max()
              .orElse(0);
      case CLAIM, LAPSED, MINIMUM, SURPLUS -> 0;
    };
  }

  private QueueSpec.@Nullable Ordering orderingOf(Gang gang) {
    return queueOf(gang).conduct().ordering();
  }

  private boolean isFair(Gang gang, Policy.Feature unlessTheQueueSays) {
    QueueSpec.Ordering ordering = orderingOf(gang);
    return ordering == null
        ? state.policy().has(unlessTheQueueSays)
        : ordering == QueueSpec.Ordering.FAIR_SHARE;
  }
}
