package io.merapi.engine.barrier;

import io.merapi.engine.cluster.Census;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.time.Timers;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Members that are bound together or not at all: a gang's minimum, or one extra member or subgroup.
 */
final class Plan {
  final Gang gang;
  final boolean isMinimum;
  final Timers.Timer deadline;
  final Timers.Timer grace;
  long startedAt;

  /** Its place in the order in which plans were made. */
  long serial;

  boolean isClosed;

  private final boolean needsVolumes;
  private final List<Seat> seats = new ArrayList<>();
  private final Set<Census> prerequisites = new HashSet<>();
  private final SetMap<Node, ClaimWish> claimsByNode = new SetMap<>();
  private final Map<Seat.Stage, Integer> seatsByStage = new EnumMap<>(Seat.Stage.class);

  Plan(
      List<Member> members,
      boolean isMinimum,
      Timers timers,
      Consumer<Plan> onDeadline,
      Consumer<Plan> onGraceOver) {
    this.gang = members.getFirst().gang();
    this.isMinimum = isMinimum;
    this.needsVolumes = members.stream().anyMatch(member -> member.membership().needsVolumes());
    this.deadline = timers.create(() -> onDeadline.accept(this));
    this.grace = timers.create(() -> onGraceOver.accept(this));
    for (Member member : members) {
      seats.add(new Seat(member, this));
      prerequisites.addAll(member.pod().shape().prerequisites());
      if (!member.pod().claimWish().isEmpty()) {
        claimsByNode.add(seats.getLast().node(), member.pod().claimWish());
      }
    }
    seatsByStage.put(Seat.Stage.RESERVED, seats.size());
  }

  /** In the order of placing. */
  List<Seat> seats() {
    return seats;
  }

  /** The counts that its members' affinity and spread rules read. */
  Set<Census> prerequisites() {
    return prerequisites;
  }

  /** The counts that its members add to, which may have come to be kept only since it was made. */
  Set<Census> influences() {
    Set<Census> influences = new HashSet<>();
    seats.forEach(seat -> influences.addAll(seat.member.pod().countedIn()));
    return influences;
  }

  void advance(Seat seat, Seat.Stage stage) {
    seatsByStage.merge(seat.stage, -1, Integer::sum);
    seatsByStage.merge(stage, 1, Integer::sum);
    seat.stage = stage;
  }

  int count(Seat.Stage stage) {
    return seatsByStage.getOrDefault(stage, 0);
  }

  /** Whether kube-scheduler already counts every member on its node. */
  boolean isAccepted() {
    return count(Seat.Stage.RESERVED) + count(Seat.Stage.NOMINATED) == 0;
  }

  boolean hasArrived() {
    return count(Seat.Stage.ARRIVED) == seats.size();
  }

  boolean isDirect() {
    return seats.stream().allMatch(Seat::isDirect);
  }

  /** Null if it matters to the gang which of the places that fit it gets. */
  Decision.@Nullable Likeness likeness() {
    Pod sample = seats.getFirst().member.pod();
    Queue queue = gang.queue();
    boolean isPlain =
        isMinimum
            && !needsVolumes
            && gang.topologyWishes().isEmpty()
            && gang.subGroupRules().isEmpty()
            && sample.cardWish().isEmpty()
            && sample.claimWish().isEmpty()
            && !sample.shape().filter().tellsGangsApart()
            && gang.members().stream()
                .map(Member::pod)
                .allMatch(pod ->
                    pod.shape().equals(sample.shape())
                        && !pod.hasNeighbours()
                        && pod.refusedNodes().isEmpty());
    return isPlain && queue != null
        ? new Decision.Likeness(queue.name(), sample.shape().spec())
        : null;
  }

  boolean startsPartOfASubGroup() {
    return seats.stream()
        .map(seat -> seat.member.subGroup())
        .anyMatch(subGroup -> subGroup != null && gang.subGroups().lackOf(subGroup) > 0);
  }

  boolean needsVolumes() {
    return needsVolumes;
  }

  /**
   * The seats to nominate now. kube-scheduler takes pods in an order of its own, but affinity and
   * spread hold only in ours, and so do some forecasts of devices. Such members go one at a time.
   */
  List<Seat> nextToNominate() {
    int next = seats.size() - count(Seat.Stage.RESERVED);
    if (next == seats.size() || count(Seat.Stage.NOMINATED) > 0) {
      return List.of();
    }
    int end = next + 1;
    while (end < seats.size() && isIndependent(seats.get(next)) && isIndependent(seats.get(end))) {
      end++;
    }
    return seats.subList(next, end);
  }

  private boolean isIndependent(Seat seat) {
    Pod pod = seat.member.pod();
    return pod.shape().prerequisites().isEmpty()
        && !pod.claimWish().sharesAClaim()
        && claimsByNode.get(seat.node()).size() <= 1;
  }
}
