package io.merapi.engine.planner;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.reservation.Borrowing;
import io.merapi.engine.share.Shares;
import java.util.Comparator;
import java.util.List;

/**
 * A gang's place in line.
 *
 * @param urgency what orders the gangs of one stage before their queues do; lower goes first
 * @param ranks what third parties' policies give it, in their order
 * @param deadline when its SLA runs out
 * @param gapRank 0, or while it is left to fill gaps beside a reservation, its turn in that
 * @param since when it was created, less its head start
 */
record Ticket(
    Gang gang,
    Stage stage,
    long urgency,
    Shares.Place queue,
    int priority,
    List<Long> ranks,
    long deadline,
    Shares.Place namespace,
    double share,
    double gapRank,
    long since) {
  /** In order. */
  enum Stage {
    CLAIM,
    REPAIR,
    /** Only for the replacements of a subgroup that its gang can do without. */
    SUBGROUP_REPAIR,
    /** It has just lost a reservation by accident, and must have it back before the room goes. */
    LAPSED,
    OVERDUE,
    MINIMUM,
    BORROWING,
    SURPLUS
  }

  static final Comparator<Ticket> ORDER = Ticket::compareWith;

  Ticket among(Shares.Place queuePlace, Shares.Place namespacePlace) {
    return new Ticket(
        gang,
        stage,
        urgency,
        queuePlace,
        priority,
        ranks,
        deadline,
        namespacePlace,
        share,
        gapRank,
        since);
  }

  Ticket fillingGaps(double rank) {
    return new Ticket(
        gang, stage, urgency, queue, priority, ranks, deadline, namespace, share, rank, since);
  }

  /** As it would be with no head start. */
  Ticket createdAt(long moment) {
    return new Ticket(
        gang, stage, urgency, queue, priority, ranks, deadline, namespace, share, gapRank, moment);
  }

  Borrowing borrowing() {
    if (stage == Stage.BORROWING) {
      return Borrowing.ANY;
    }
    return gapRank > 0 ? Borrowing.TIMED : Borrowing.NONE;
  }

  /** Written out, as a chain of comparators is several times slower, and a backlog is long. */
  private int compareWith(Ticket other) {
    int order = stage.compareTo(other.stage);
    order = order != 0 ? order : Long.compare(urgency, other.urgency);
    order = order != 0 ? order : queue.compareTo(other.queue);
    order = order != 0 ? order : Integer.compare(other.priority, priority);
    order = order != 0 ? order : compareRanks(ranks, other.ranks);
    order = order != 0 ? order : Long.compare(deadline, other.deadline);
    order = order != 0 ? order : namespace.compareTo(other.namespace);
    order = order != 0 ? order : Double.compare(share, other.share);
    order = order != 0 ? order : Double.compare(gapRank, other.gapRank);
    order = order != 0 ? order : Long.compare(since, other.since);
    order = order != 0 ? order : gang.ref().namespace().compareTo(other.gang.ref().namespace());
    return order != 0 ? order : gang.ref().name().compareTo(other.gang.ref().name());
  }

  private static int compareRanks(List<Long> some, List<Long> others) {
    for (int index = 0; index < Math.min(some.size(), others.size()); index++) {
      if (!some.get(index).equals(others.get(index))) {
        return some.get(index).compareTo(others.get(index));
      }
    }
    return Integer.compare(some.size(), others.size());
  }
}
