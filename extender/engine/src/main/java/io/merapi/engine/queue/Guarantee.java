package io.merapi.engine.queue;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** What one queue is sure of, once that has been capped to what can be kept. */
public final class Guarantee {
  private final Queue queue;
  private final Set<Guarantee> below = new LinkedHashSet<>();
  private Tally granted = new Tally();
  private Tally unlent = new Tally();

  Guarantee(Queue queue) {
    this.queue = queue;
  }

  /** What no other queue may take from it. */
  public long granted(int resource) {
    return granted.get(resource);
  }

  /** What is kept for it even while it is idle. */
  public long unlent(int resource) {
    return unlent.get(resource);
  }

  /** Whether the queue would still have its guarantee of the resource without so much of it. */
  public boolean survivesLosing(int resource, long lost) {
    return queue.total().standing().total().get(resource) - lost >= granted(resource);
  }

  /** Whether it covers these further amounts, in each of their resources that it names. */
  public boolean covers(Amounts demand) {
    Tally standing = queue.total().standing().total();
    int[] named =
        IntStream.range(0, demand.size())
            .filter(resource -> demand.get(resource) > 0 && granted(resource) > 0)
            .toArray();
    return named.length > 0
        && Arrays.stream(named)
            .allMatch(
                resource -> demand.get(resource) <= granted(resource) - standing.get(resource));
  }

  /** What must stay free for this queue and those below it. */
  long idle(int resource) {
    return Math.max(
        unlent(resource) - queue.allocated().total().get(resource), idleBelow(resource));
  }

  long idleBelow(int resource) {
    long idle = 0;
    for (Guarantee child : below) {
      idle += child.idle(resource);
    }
    return idle;
  }

  public boolean isAnyBelow() {
    return !below.isEmpty();
  }

  void clear() {
    below.clear();
    granted = new Tally();
    unlent = new Tally();
  }

  /** One that had to be capped is lent while idle, or a mistyped figure would stop all others. */
  void grant(int resource, long amount, boolean inFull) {
    granted.add(resource, amount);
    if (inFull) {
      unlent.add(resource, amount);
      List<Queue> lineage = queue.lineage();
      for (int level = 1; level < lineage.size(); level++) {
        lineage.get(level).guarantee().below.add(lineage.get(level - 1).guarantee());
      }
    }
  }
}
