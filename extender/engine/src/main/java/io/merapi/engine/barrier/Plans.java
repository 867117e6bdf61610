package io.merapi.engine.barrier;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.SetMap;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The open plans, and the two ways in which one ends: bound whole, or dropped whole. */
public final class Plans {
  private final Cluster cluster;
  private final Timers timers;
  private final Pipeline pipeline;
  private final Consumer<Decision> outbox;
  private final Consumer<Gang> wake;
  private final Map<Pod, Seat> seats = new HashMap<>();
  private long seatsGiven;
  private final SetMap<Gang, Plan> byGang = new SetMap<>();

  public Plans(
      Cluster cluster,
      Timers timers,
      Timing timing,
      Consumer<Decision> outbox,
      Consumer<Gang> wake) {
    this.cluster = cluster;
    this.timers = timers;
    this.pipeline = new Pipeline(timers, timing, outbox);
    this.outbox = outbox;
    this.wake = wake;
  }

  /** Opens a plan for members that have just been given room. */
  public void open(List<Member> members, boolean isMinimum) {
    Plan plan = new Plan(members, isMinimum, timers, this::expire, this::acceptRefusals);
    for (Seat seat : plan.seats()) {
      seat.member.setProgress(Member.Progress.PLANNED);
      seat.serial = seatsGiven++;
      seats.put(seat.member.pod(), seat);
    }
    byGang.add(plan.gang, plan);
    pipeline.add(plan);
  }

  void pump(Consumer<Plan> onArrival) {
    pipeline.pump(onArrival);
  }

  boolean isFresh(Plan plan) {
    return pipeline.isFresh(plan);
  }

  /** Drops the plan that a pod is in, if it is in one. */
  public void dropPlanOf(Pod pod, String reason) {
    Seat seat = seats.get(pod);
    if (seat != null) {
      drop(seat.plan, reason);
    }
  }

  public void dropPlansOf(Gang gang, String reason) {
    List.copyOf(byGang.get(gang)).forEach(plan -> release(plan, reason));
  }

  /**
   * Drops a gang's plans if, after a loss or a change of role, they would start it only in part.
   */
  public void review(Gang gang) {
    if (gang.hasPlans() && !gang.isWhole()) {
      // The plan for the minimum, if there is one, was made first.
      Plan first = byGang.get(gang).iterator().next();
      if (!first.isMinimum
          || !gang.isWholeWith(first.seats().stream().map(seat -> seat.member).toList())) {
        dropPlansOf(gang, "the gang has lost a member");
      }
    }
    for (Plan plan :
        gang.subGroupRules().isEmpty() ? List.<Plan>of() : List.copyOf(byGang.get(gang))) {
      if (byGang.get(gang).contains(plan) && plan.startsPartOfASubGroup()) {
        drop(plan, "a subgroup has lost a member");
      }
    }
  }

  public void dropAll(String reason) {
    List.copyOf(byGang.keys()).forEach(gang -> dropPlansOf(gang, reason));
  }

  /**
   * Drops the plans that a change to this node, or a pod that someone else bound there, has spoilt.
   */
  public void recheck(Node node) {
    List<Pod> planned =
        node.pods().stream()
            .map(seats::get)
            .filter(Objects::nonNull)
            .sorted(Comparator.comparingLong(seat -> seat.serial))
            .map(seat -> seat.member.pod())
            .toList();
    for (Pod pod : planned.reversed()) {
      Seat seat = seats.get(pod);
      if (seat != null && !hasRoom(seat)) {
        drop(seat.plan, "node %s can no longer take pod %s".formatted(node.name(), pod.name()));
      } else if (seat != null && seat.hasArrivedWithALostDevice()) {
        failForALostDevice(seat);
      }
    }
  }

  /** In the order of their names. */
  public List<Node> plannedNodes() {
    return seats.values().stream().map(Seat::node).distinct().sorted(Node.BY_NAME).toList();
  }

  /** With a pause, as kube-scheduler may go on choosing a device that we do not know of. */
  void failForALostDevice(Seat seat) {
    String trouble = "was given a device that node %s does not offer".formatted(seat.node().name());
    fail(List.of(seat), _ -> trouble, false);
  }

  @Nullable Seat seatOf(Member member) {
    return seats.get(member.pod());
  }

  void renominate(Seat seat) {
    pipeline.nominate(seat);
  }

  private boolean hasRoom(Seat seat) {
    Node node = seat.node();
    Pod pod = seat.member.pod();
    return pod.shape().mayUse(node)
        && pod.suitsItsShardOn(node)
        && node.cards().bear(pod.grant())
        && node.devices().bear(pod.grant().claims())
        && cluster
                .resources()
                .shortOf(pod.request(), resource -> node.free(resource) + pod.held().get(resource))
            < 0;
  }

  /** Keeps a plan that has arrived, for no longer than its bind calls can last. */
  void hold(Plan plan, long until) {
    pipeline.keep(plan);
    plan.deadline.setFor(Math.min(until, plan.startedAt + Timing.LONGEST_BIND_TIMEOUT));
    markHeld(plan, true);
  }

  void markHeld(Plan plan, boolean isHeld) {
    if (plan.isMinimum && plan.gang.isHeld() != isHeld) {
      plan.gang.setHeld(isHeld);
      wake.accept(plan.gang);
    }
  }

  void bind(Plan plan) {
    close(plan);
    List<Decision.Placement> placements = new ArrayList<>();
    for (Seat seat : plan.seats()) {
      seat.member.setProgress(Member.Progress.BINDING);
      placements.add(
          new Decision.Placement(
              seat.member.ref(),
              seat.node().name(),
              seat.member.pod().grant(),
              seat.member.loans()));
    }
    outbox.accept(new Decision.Bind(placements, plan.likeness()));
  }

  /** Extra members are planned on the strength of the minimum, so they go when it does. */
  void drop(Plan plan, String reason) {
    if (plan.isMinimum) {
      dropPlansOf(plan.gang, reason);
    } else {
      release(plan, reason);
    }
  }

  /**
   * Drops a plan through the fault of these seats, which then pause before they are planned again.
   */
  void fail(List<Seat> culprits, Function<Seat, String> trouble, boolean untilSchedulerRelents) {
    for (Seat seat : culprits) {
      // A pod that needs its peers never passes kube-scheduler alone, so no relenting would come.
      boolean standsAlone = seat.member.pod().shape().prerequisites().isEmpty();
      seat.member
          .setbacks()
          .record(trouble.apply(seat), timers.now(), untilSchedulerRelents && standsAlone);
    }
    Seat first = culprits.getFirst();
    drop(first.plan, "pod " + first.member.pod().name() + " " + trouble.apply(first));
  }

  /** Gives up the room of a member whose binding the API server refused. */
  void undoBinding(Member member, String trouble) {
    member.setbacks().record(trouble, timers.now(), false);
    unplace(member, true, "pod " + member.pod().name() + " " + trouble);
    review(member.gang());
    wake.accept(member.gang());
  }

  static String describeRefusal(String message) {
    return "was refused by kube-scheduler: " + message;
  }

  void acceptRefusals(Plan plan) {
    List<Seat> refused = plan.seats().stream().filter(seat -> seat.refusal != null).toList();
    if (!refused.isEmpty()) {
      fail(refused, seat -> describeRefusal(Objects.requireNonNull(seat.refusal)), true);
    }
  }

  private void expire(Plan plan) {
    List<Seat> late =
        plan.seats().stream()
            .filter(seat -> seat.stage == Seat.Stage.NOMINATED || seat.stage == Seat.Stage.ACCEPTED)
            .toList();
    if (late.isEmpty()) {
      drop(plan, "the gang did not reach the bind barrier in time");
    } else {
      // kube-scheduler calls by itself once it takes up a pod that has no gate.
      fail(
          late,
          Plans::describeLateness,
          late.stream()
              .allMatch(
                  seat -> seat.stage == Seat.Stage.NOMINATED && !seat.member.membership().gated()));
    }
  }

  private static String describeLateness(Seat seat) {
    if (seat.stage == Seat.Stage.NOMINATED) {
      return "was not taken up by kube-scheduler in time; check that it is running";
    }
    return seat.member.membership().needsVolumes()
        ? "did not get its volumes in time"
        : "did not reach the bind barrier in time";
  }

  private void release(Plan plan, String reason) {
    close(plan);
    plan.seats().forEach(seat -> unplace(seat.member, seat.stage != Seat.Stage.RESERVED, reason));
  }

  private void unplace(Member member, boolean wasNominated, String reason) {
    member.setProgress(Member.Progress.NONE);
    cluster.vacate(member.pod());
    if (wasNominated) {
      outbox.accept(new Decision.Withdraw(member.ref(), reason));
    }
  }

  private void close(Plan plan) {
    plan.isClosed = true;
    markHeld(plan, false);
    plan.deadline.cancel();
    plan.grace.cancel();
    plan.seats().forEach(seat -> seats.remove(seat.member.pod()));
    byGang.remove(plan.gang, plan);
    pipeline.remove(plan);
    wake.accept(plan.gang);
  }
}
