package io.merapi.engine.numa;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/**
 * Looks for an order of events in which the kubelet refuses a pod in flight. The events are their
 * admissions and the end of any pod: room that comes free can lure one pod to the only NUMA node
 * that would do for another.
 */
final class Orders {
  private static final int STEPS = 20_000;

  /** What the search has come to. */
  enum Finding {
    SAFE,
    REFUSAL,
    TOO_MANY_ORDERS
  }

  private final Pools pools;
  private final Effort effort = new Effort(STEPS);
  private final Set<Situation> seen = new HashSet<>();

  Orders(Pools pools) {
    this.pools = pools;
  }

  Finding judge(Situation situation) {
    boolean isSafe = isSafe(situation);
    if (effort.wasTooSmall()) {
      return Finding.TOO_MANY_ORDERS;
    }
    return isSafe ? Finding.SAFE : Finding.REFUSAL;
  }

  private boolean isSafe(Situation situation) {
    if (!seen.add(situation)) {
      return true;
    }
    if (!effort.spend()) {
      return false;
    }
    if (Headroom.suffices(pools, situation)) {
      return true;
    }
    boolean isLast = situation.countArrivals() == 1;
    BitSet scarce = new BitSet();
    for (Situation.Arrival arrival : situation.arrivals().keySet()) {
      Admission admission = new Admission(pools, arrival, situation.free(), effort);
      if (admission.run(!isLast) != null
          || !admission.outcomes().stream()
              .allMatch(free -> isSafe(situation.afterAdmitting(arrival, free)))) {
        return false;
      }
      // More room cannot harm a single choice after which nothing comes.
      if (!isLast || arrival.demand().steps().size() > 1) {
        scarce.or(admission.scarce());
      }
    }
    // An end that would change no admission now can as well come later.
    return situation.holders().keySet().stream()
        .filter(holder -> scarce.stream().anyMatch(pool -> holder.get(pool) > 0))
        .allMatch(holder -> isSafe(situation.afterTheEndOf(holder)));
  }
}
