package io.merapi.engine.share;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.topology.Topology;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers who is ahead of whom, and who may take from whom, under the configured way of sharing.
 */
public final class Shares {
  /** A tenant's place: what it has held over time counts before what it holds now. */
  public record Place(int priority, Rank overTime, Rank now) implements Comparable<Place> {
    public static final Place LEVEL = new Place(0, Rank.LEVEL, Rank.LEVEL);

    @Override
    public int compareTo(Place other) {
      int order = Integer.compare(other.priority, priority);
      order = order != 0 ? order : overTime.compareTo(other.overTime);
      return order != 0 ? order : now.compareTo(other.now);
    }
  }

  private record Terms(Pie pie, @Nullable Division division) {}

  private final Cluster cluster;
  private final Topology topology;
  private final Queues queues;
  private final History history;
  private final Supplier<Policy> policy;
  private @Nullable Terms terms;
  private @Nullable Resources shared;

  public Shares(
      Cluster cluster, Topology topology, Queues queues, History history, Supplier<Policy> policy) {
    this.cluster = cluster;
    this.topology = topology;
    this.queues = queues;
    this.history = history;
    this.policy = policy;
  }

  /** Call when the cluster, the queues or what they ask for may have changed. */
  public void reconsider() {
    terms = null;
  }

  /** Returns whether that is news. */
  public boolean setShared(Resources amounts) {
    boolean isNews = !amounts.equals(shared);
    shared = amounts;
    return isNews;
  }

  public Place placeOf(Queue queue) {
    Division division = terms().division();
    if (!policy.get().has(Policy.Feature.QUEUE_ORDER) || division == null) {
      return Place.LEVEL;
    }
    return new Place(queue.priority(), overTime(queue, division), new Rank(division.rank(queue)));
  }

  public Place placeOf(Namespace namespace) {
    Pie pie = terms().pie();
    return new Place(
        0,
        history.isOn()
            ? new Rank(pie.dominantShare(history.of(namespace)) / namespace.weight())
            : Rank.LEVEL,
        new Rank(pie.dominantShare(Holding.in(namespace.standing())) / namespace.weight()));
  }

  /** The largest fraction of any one resource of the cluster. */
  public double dominantShare(Amounts amounts) {
    return terms().pie().dominantShare(amounts::get);
  }

  /** The resource of which these amounts are the largest fraction of the cluster, or -1. */
  public int dominantResource(Amounts amounts) {
    return terms().pie().dominantResource(amounts::get);
  }

  /** Whether the queue would be within its share with these further amounts. */
  public boolean isWithinShare(Queue queue, Amounts demand) {
    Division division = terms().division();
    return division != null && division.isWithinShare(queue, demand);
  }

  /** Whether the holder must give these amounts up, if the claimant is within its share. */
  public boolean mustYield(Queue holder, Amounts held, Queue claimant, Amounts demand) {
    Division division = terms().division();
    return division != null
        && division.mustYield(holder, held, claimant, demand)
        // Otherwise the holder would be given free room first, only to lose it at once.
        && overTime(claimant, division).compareTo(overTime(holder, division)) <= 0;
  }

  /**
   * Whether the holder, and the ancestors that the claimant does not share, keep their guarantees
   * of what is contested.
   */
  public boolean keepsGuarantees(Queue holder, Amounts lost, Queue claimant) {
    List<Queue> losers = holder.lineageApartFrom(claimant);
    return terms()
        .pie()
        .contestedAmong(resource -> lost.get(resource) > 0)
        .allMatch(resource ->
            losers.stream()
                .allMatch(queue -> queue.guarantee().survivesLosing(resource, lost.get(resource))));
  }

  /**
   * Whether the holder's whole branch of the tree is within what it deserves, with these amounts.
   */
  public boolean borrowsFromItsOwnBranch(Queue holder, Amounts held, Queue claimant) {
    List<Queue> branch = holder.lineageApartFrom(claimant);
    return branch.size() > 1
        && terms().division() instanceof ByDeserved division
        && !division.mustYield(branch.getLast(), held, claimant, Amounts.NONE);
  }

  /** How much of its due the queue holds. */
  public double shareOf(Queue queue) {
    Division division = terms().division();
    return division == null ? 0 : new Rank(division.rank(queue)).last();
  }

  /** The queue's share as amounts, where it is one. */
  public Tally deservedBy(Queue queue) {
    Tally deserved = new Tally();
    if (terms().division() instanceof ByAmounts division) {
      division
          .pie
          .resources()
          .forEach(
              resource -> deserved.add(resource, Math.round(division.deserved(queue, resource))));
    }
    return deserved;
  }

  private Rank overTime(Queue queue, Division division) {
    return history.isOn() ? new Rank(division.rankOverTime(queue, history::of)) : Rank.LEVEL;
  }

  private Terms terms() {
    if (terms == null) {
      Queue root = queues.root();
      Pie pie = new Pie(cluster, topology.tree().whole().free(), root, shared);
      terms =
          new Terms(
              pie,
              switch (policy.get().sharing()) {
                case NONE -> null;
                case PROPORTION -> new ByWeight(pie, root);
                case CAPACITY -> new ByDeserved(pie, cluster.resources());
                case HIERARCHICAL_DRF -> new ByDominantResource(pie);
              });
    }
    return terms;
  }
}
