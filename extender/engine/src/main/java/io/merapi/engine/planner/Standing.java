package io.merapi.engine.planner;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.share.Shares;
import java.util.Comparator;
import java.util.List;

/**
 * A gang's place in line.
 *
 * @param urgency what orders the gangs of one stage before their queues do; lower goes first
 * @param ranks what third parties' policies give it, in their order
 * @param deadline when its SLA runs out
 */
record Standing(
    Gang gang,
    Stage stage,
    long urgency,
    Shares.Place queue,
    int priority,
    List<Long> ranks,
    long deadline,
    Shares.Place namespace,
    double share,
    long createdAt) {
  /** In order. */
  enum Stage {
    CLAIM,
    REPAIR,
    /** It has just lost a reservation by accident, and must have it back before the room goes. */
    LAPSED,
    OVERDUE,
    MINIMUM,
    BORROWING,
    SURPLUS
  }

  static final Comparator<Standing> ORDER =
      Comparator.comparing(Standing::stage)
          .thenComparingLong(Standing::urgency)
          .thenComparing(Standing::queue, Shares.Place.ORDER)
          .thenComparing(Comparator.comparingInt(Standing::priority).reversed())
          .thenComparing(Standing::ranks, Standing::compareRanks)
          .thenComparingLong(Standing::deadline)
          .thenComparing(Standing::namespace, Shares.Place.ORDER)
          .thenComparingDouble(Standing::share)
          .thenComparingLong(Standing::createdAt)
          .thenComparing(standing -> standing.gang().ref().namespace())
          .thenComparing(standing -> standing.gang().ref().name());

  Standing among(Shares.Place queuePlace, Shares.Place namespacePlace) {
    return new Standing(
        gang,
        stage,
        urgency,
        queuePlace,
        priority,
        ranks,
        deadline,
        namespacePlace,
        share,
        createdAt);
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
