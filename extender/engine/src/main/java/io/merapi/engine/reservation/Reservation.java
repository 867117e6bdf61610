package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Spots for a waiting gang, and the pods that must go before it can take them. It changes nothing
 * in the ledger: each other placement is checked against it.
 */
public final class Reservation {
  /** How it came about. */
  public enum Kind {
    /** The pods in the way have been evicted. It yields to nobody, and lends nothing. */
    CLAIM,
    /** The gang lacks nodes. */
    ROOM,
    /** The gang lacks quota, and perhaps nodes too. */
    QUOTA
  }

  private static final int MOST_PASSERS_BY = 32;

  Kind kind;
  Goal goal;
  List<Spot> spots = List.of();
  Set<Node> nodes = Set.of();
  final Map<Pod, Node> awaited = new LinkedHashMap<>();

  /**
   * The latest gangs with estimates to start while it stood. Their room may be free in time too.
   */
  final SequencedSet<Gang> passersBy = new LinkedHashSet<>();

  /** For a claim, the gangs whose reserved room it is going to borrow. */
  Set<Gang> lenders = Set.of();

  /** For a claim, what it has added to its queue's standing. */
  Amounts claimed = Amounts.NONE;

  /** The part of that which is beyond its pods' requests. */
  Amounts beyondRequests = Amounts.NONE;

  /** Whether it has begun to collect room, and so no longer passes to whoever is ahead in line. */
  boolean isFirm;

  /** Whether a pod in its way runs until somebody deletes it. */
  boolean isEndless;

  /** For a claim, whether its holder was moved, and so must go there and not back. */
  boolean isLanding;

  boolean hasSeenAPodGo;
  long reviewedAt;
  Forecast.@Nullable Start lastStart;

  Reservation(Kind kind, Goal goal, List<Spot> spots, Collection<Pod> inTheWay) {
    this.kind = kind;
    this.goal = goal;
    inTheWay.forEach(this::await);
    moveTo(spots);
  }

  public Gang gang() {
    return goal.gang();
  }

  /** Those that have a spot. */
  public List<Member> members() {
    return goal.members();
  }

  public boolean isClaim() {
    return kind == Kind.CLAIM;
  }

  public Collection<Pod> awaited() {
    return Collections.unmodifiableSet(awaited.keySet());
  }

  /** When better nodes were last looked for. */
  public long reviewedAt() {
    return reviewedAt;
  }

  public List<String> nodeNames() {
    return nodes.stream().map(Node::name).sorted().toList();
  }

  void await(Pod pod) {
    Node node = pod.node();
    if (node != null) {
      awaited.put(pod, node);
    }
  }

  void notePasserBy(Gang gang) {
    passersBy.removeIf(each -> each.live() == 0);
    passersBy.add(gang);
    if (passersBy.size() > MOST_PASSERS_BY) {
      passersBy.removeFirst();
    }
  }

  void moveTo(List<Spot> newSpots) {
    Set<Pod> pods = newSpots.stream().map(Spot::pod).collect(Collectors.toSet());
    spots = newSpots;
    nodes = newSpots.stream().map(Spot::node).collect(Collectors.toCollection(LinkedHashSet::new));
    goal =
        goal.narrowedTo(
            goal.members().stream().filter(member -> pods.contains(member.pod())).toList());
  }

  /** Takes the other's spots, and waits for its pods. Returns what undoes that. */
  Runnable shiftTo(Reservation other) {
    List<Spot> oldSpots = spots;
    List<Pod> added = other.awaited().stream().filter(pod -> !awaited.containsKey(pod)).toList();
    added.forEach(this::await);
    moveTo(other.spots);
    return () -> {
      added.forEach(awaited::remove);
      moveTo(oldSpots);
    };
  }

  /** Whether pods of this queue on these nodes could have any bearing on it. */
  boolean isWithinReachOf(Queue queue, Set<Node> otherNodes) {
    return !Collections.disjoint(nodes, otherNodes)
        || goal.queue().sharesALimitWith(queue)
        || !goal.isLocal();
  }

  /** Puts its members on their spots, whether or not they fit there yet. */
  void occupy(Trial trial) {
    spots.forEach(spot -> trial.place(spot.withFreshForecast()));
  }

  void liftAwaited(Trial trial) {
    awaited.keySet().stream().filter(pod -> pod.node() != null).forEach(trial::lift);
  }
}
