package io.merapi.engine.eviction;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which running pods could be restarted elsewhere. For one look at the cluster. */
public final class Movables {
  private final State state;
  private final Protections.Review protections;
  private final Pins pins;
  private final @Nullable Gang winner;
  private final Decision.Ground ground;
  private final int mostPods;
  private final Alarm alarm;
  private final Map<Gang, SetMap<String, Victim>> byGang = new HashMap<>();

  Movables(
      State state,
      Protections protections,
      Pins pins,
      @Nullable Gang winner,
      Decision.Ground ground,
      int mostPods,
      Alarm alarm) {
    this.state = state;
    this.protections = protections.review(alarm);
    this.pins = pins;
    this.winner = winner;
    this.ground = ground;
    this.mostPods = mostPods;
    this.alarm = alarm;
  }

  /** Those with a pod on the node. A whole gang and its single members may both be among them. */
  public List<Victim> on(Node node) {
    return node.pods().stream()
        .map(state.gangs()::memberOf)
        .filter(Objects::nonNull)
        .map(Member::gang)
        .distinct()
        .flatMap(gang -> byGang.computeIfAbsent(gang, this::unitsByNode).get(node.name()).stream())
        .toList();
  }

  /** Whether they have no pod in common, and every budget allows them all. */
  public static boolean canGoTogether(Collection<Victim> units) {
    Map<Allowance, Integer> drawn = new HashMap<>();
    Set<Pod> pods = new HashSet<>();
    for (Victim unit : units) {
      unit.draws.forEach((allowance, count) -> drawn.merge(allowance, count, Integer::sum));
      if (!unit.pods().stream().allMatch(pods::add)) {
        return false;
      }
    }
    return drawn.entrySet().stream().allMatch(draw -> draw.getValue() <= draw.getKey().pods());
  }

  private SetMap<String, Victim> unitsByNode(Gang gang) {
    SetMap<String, Victim> byNode = new SetMap<>();
    for (Victim unit : unitsOf(gang)) {
      unit.pods().forEach(pod -> byNode.add(Objects.requireNonNull(pod.spec().node()), unit));
    }
    return byNode;
  }

  private List<Victim> unitsOf(Gang gang) {
    if (!isSettled(gang) || !isOpenTo(gang)) {
      return List.of();
    }
    List<Member> live =
        gang.members().stream().filter(Member::isLive).sorted(Member.START_ORDER).toList();
    List<Victim> units = new ArrayList<>();
    // A job may restart all its pods for the loss of one, where a service only replaces it.
    if (gang.minimum().total() <= 1 && !gang.isOfAJob() && gang.topologyWishes().isEmpty()) {
      new Spares(gang, live).forEach((unit, spare) -> add(unit, Map.of(spare, 1), units));
    }
    if (live.size() <= mostPods && gang.bound(PodSpec.Phase.SUCCEEDED) == 0) {
      add(live, Map.of(), units);
    }
    return units;
  }

  private static boolean isSettled(Gang gang) {
    return gang.spec() != null
        && gang.terms().dismissal() == null
        && gang.live() > 0
        && gang.isWhole()
        && gang.waiting().isEmpty()
        && !gang.hasPlans()
        && !gang.hasDoomedMembers();
  }

  /** Whether its queue and its priority let it be disturbed, and let it start again. */
  private boolean isOpenTo(Gang gang) {
    Queue queue = Objects.requireNonNull(gang.queue());
    Queue asking =
        Objects.requireNonNullElse(winner == null ? null : winner.queue(), state.queues().root());
    boolean isOpen =
        queue.equals(asking)
            ? queue.conduct().preemptsWithin()
            : queue.lineageApartFrom(asking).stream()
                .allMatch(each -> each.conduct().reclaimable());
    return isOpen
        && queue.spec() != null
        && queue.obstacle() == null
        && Objects.requireNonNull(gang.spec()).fault() == null
        && (winner == null || gang.priority() <= winner.priority())
        && !Rights.isSpared(state.policy(), gang, winner == null ? gang : winner);
  }

  private void add(List<Member> members, Map<Allowance, Integer> asSpares, List<Victim> units) {
    Map<Allowance, Integer> draws =
        members.stream().allMatch(this::isRestartable) ? protections.drawsOf(members) : null;
    if (draws != null) {
      draws.putAll(asSpares);
      double work =
          members.stream()
              .mapToDouble(member ->
                  state.shares().dominantShare(member.pod().request())
                      * (state.now() - startOf(member)))
              .sum();
      units.add(
          new Victim(
              members,
              asSpares.isEmpty(),
              ground,
              draws,
              new Loss(Loss.Kind.OWN_GANG, false, 0, 0, work)));
    }
  }

  private boolean isRestartable(Member member) {
    return member.progress() == Member.Progress.NONE
        && (winner != null || !pins.hold(member))
        && member.membership().disruption().recreated()
        && member.pod().spec().phase() == PodSpec.Phase.RUNNING
        && alarm.hasCome(
            Timing.after(startOf(member), state.policy().defragmentation().cooldown()));
  }

  private long startOf(Member member) {
    return Objects.requireNonNullElse(member.pod().spec().times().startedAt(), state.now());
  }
}
