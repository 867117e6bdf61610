package io.merapi.engine.barrier;

import io.merapi.engine.cluster.Cluster;
import io.merapi.engine.cluster.FitRule;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.placement.Placer;
import io.merapi.engine.protocol.Verdict;
import io.merapi.engine.queue.Overrun;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Timers;
import io.merapi.engine.time.Timing;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Answers kube-scheduler about planned pods, and lets a plan be bound once all of it has arrived.
 */
public final class Barrier {
  private static final String NOT_PLANNED = "waiting for its gang to be placed";

  private final Cluster cluster;
  private final Placer placer;
  private final Queues queues;
  private final Plans plans;
  private final Timers timers;
  private final Timing timing;
  private final Predicate<Member> move;
  private final Consumer<Gang> wake;

  /**
   * Makes the barrier.
   *
   * @param move gives a planned member another node, and returns whether it could
   */
  public Barrier(
      State state, Plans plans, Timing timing, Predicate<Member> move, Consumer<Gang> wake) {
    this.cluster = state.cluster();
    this.placer = state.placer();
    this.queues = state.queues();
    this.plans = plans;
    this.timers = state.timers();
    this.move = move;
    this.timing = timing;
    this.wake = wake;
  }

  /**
   * Chooses among the nodes that kube-scheduler's own plugins accept.
   *
   * @param nominatedNode the nomination on kube-scheduler's copy of the pod, which it tries alone
   *     first
   */
  public Verdict filter(Member member, @Nullable String nominatedNode, Set<String> offered) {
    // A nomination that is tried alone says nothing about any other node.
    boolean isNominationAlone = nominatedNode != null && offered.equals(Set.of(nominatedNode));
    Seat seat = plans.seatOf(member);
    if (seat == null || seat.stage == Seat.Stage.RESERVED) {
      if (!isNominationAlone) {
        noteOffer(member, offered);
      }
      return new Verdict.Refused(Objects.requireNonNullElse(member.toldReason(), NOT_PLANNED));
    }
    seat.refusal = null;
    if (!offered.contains(seat.node().name())) {
      if (isNominationAlone) {
        return new Verdict.Refused("planned for node " + seat.node().name());
      }
      if (!moveWithin(seat, offered)) {
        String trouble =
            Plans.describeRefusal("its plugins do not accept node " + seat.node().name());
        plans.fail(List.of(seat), _ -> trouble, false);
        return new Verdict.Refused(NOT_PLANNED);
      }
    }
    noteProgress(seat, Seat.Stage.ACCEPTED);
    return new Verdict.Accepted(seat.node().name());
  }

  /**
   * Notes a bind call. If accepted, it is to be held until a Bind or Withdraw decision names the
   * pod.
   */
  public Verdict arrive(Member member, String node) {
    Seat seat = plans.seatOf(member);
    if (seat == null || seat.stage == Seat.Stage.RESERVED || !seat.node().name().equals(node)) {
      return new Verdict.Refused("the pod is not planned for node " + node);
    }
    Plan plan = seat.plan;
    seat.refusal = null;
    noteProgress(seat, Seat.Stage.ARRIVED);
    if (seat.hasArrivedWithALostDevice()) {
      plans.failForALostDevice(seat);
    } else if (plan.hasArrived()) {
      conclude(plan);
    }
    return new Verdict.Accepted(node);
  }

  /** Nominates the members whose turn it is, and binds the plans that need no call. */
  public void pump() {
    plans.pump(this::conclude);
  }

  public void noteAbandonedBind(Member member) {
    Seat seat = plans.seatOf(member);
    if (seat != null && seat.stage == Seat.Stage.ARRIVED) {
      seat.plan.advance(seat, Seat.Stage.NOMINATED);
      plans.markHeld(seat.plan, false);
    }
  }

  public void noteFailedBind(Member member, String message) {
    if (member.progress() == Member.Progress.BINDING) {
      plans.undoBinding(member, "could not be bound: " + message);
    }
  }

  public void noteRefusal(Member member, String message, boolean afterFilter) {
    Seat seat = plans.seatOf(member);
    if (seat == null) {
      if (member.setbacks().reword(Plans.describeRefusal(message))) {
        wake.accept(member.gang());
      }
    } else if (seat.stage == Seat.Stage.ACCEPTED && afterFilter) {
      seat.refusal = message;
      plans.acceptRefusals(seat.plan);
    } else if (seat.stage == Seat.Stage.NOMINATED) {
      seat.refusal = message;
      if (!seat.plan.grace.isSet()) {
        seat.plan.grace.setFor(timers.now() + timing.refusalGrace());
      }
    }
  }

  private void conclude(Plan plan) {
    Long heldUntil = plan.gang.terms().heldUntil();
    if (heldUntil != null && plan.isMinimum) {
      plans.hold(plan, heldUntil);
      return;
    }
    String spoiler = plans.isFresh(plan) ? null : findSpoiler(plan);
    if (spoiler == null) {
      plans.bind(plan);
    } else {
      plans.drop(plan, spoiler);
    }
  }

  private void noteProgress(Seat seat, Seat.Stage stage) {
    seat.plan.advance(seat, stage);
    // While its peers are moving, a refused pod may only be behind them in kube-scheduler's queue.
    if (seat.plan.grace.isSet()) {
      seat.plan.grace.setFor(timers.now() + timing.refusalGrace());
    }
  }

  private void noteOffer(Member member, Set<String> offered) {
    boolean news = member.setbacks().relent();
    if (news) {
      // It may have been refused because a peer held the only nodes that it can use.
      markRefusedNodes(member.pod(), offered);
    }
    BitSet refused = member.pod().refusedNodes();
    if (!refused.isEmpty()) {
      for (String name : offered) {
        Node node = cluster.nodes().find(name);
        if (node != null && refused.get(node.slot())) {
          member.setbacks().offeredAgain().set(node.slot());
          news = true;
        }
      }
    }
    if (news) {
      wake.accept(member.gang());
    }
  }

  private boolean moveWithin(Seat seat, Set<String> offered) {
    Pod pod = seat.member.pod();
    Node planned = seat.node();
    try (Trial trial = new Trial(cluster)) {
      trial.lift(pod);
      markRefusedNodes(pod, offered);
    }
    offered.stream()
        .map(cluster.nodes()::find)
        .filter(Objects::nonNull)
        .forEach(node -> pod.refusedNodes().clear(node.slot()));
    pod.refusedNodes().set(planned.slot());
    seat.member.setbacks().offeredAgain().clear();
    boolean moved = move.test(seat.member);
    if (moved) {
      plans.renominate(seat);
    }
    return moved;
  }

  /** A node that is full now tells us nothing: it may be free under another plan. */
  private void markRefusedNodes(Pod pod, Set<String> offered) {
    for (Node node : cluster.nodes().all()) {
      if (!offered.contains(node.name()) && FitRule.fits(pod, node)) {
        pod.refusedNodes().set(node.slot());
      }
    }
  }

  /** The last look before the point of no return: what has changed for the worse since planning. */
  private @Nullable String findSpoiler(Plan plan) {
    for (Seat seat : plan.seats()) {
      if (!stillFits(seat)) {
        return "node %s can no longer take pod %s"
            .formatted(seat.node().name(), seat.member.pod().name());
      }
    }
    if (!directSeatsSuitTheirPeers(plan)) {
      return "the pods that its affinity or spread counts have changed";
    }
    Overrun overrun = findOverrun(plan);
    if (overrun != null) {
      return overrun.queue() == null
          ? "the room is now guaranteed to other queues"
          : "queue %s is now beyond its capability".formatted(overrun.queue().name());
    }
    return placer.isSpreadTooWide(
            plan.gang, plan.seats().stream().map(seat -> seat.member).toList())
        ? "the HyperNodes have changed"
        : null;
  }

  /**
   * What kube-scheduler checks in the other lane. These rules hold only in the order of placing.
   */
  private boolean directSeatsSuitTheirPeers(Plan plan) {
    if (plan.prerequisites().isEmpty() || plan.seats().stream().noneMatch(Seat::isDirect)) {
      return true;
    }
    List<Member> members = plan.seats().stream().map(seat -> seat.member).toList();
    List<Spot> spots = Spot.of(members.stream().map(Member::pod).toList());
    try (Trial trial = new Trial(cluster)) {
      // The extra members were placed after the minimum, so they must not count against it.
      (plan.isMinimum ? plan.gang.members() : members)
          .stream()
              .filter(member -> member.progress() == Member.Progress.PLANNED)
              .toList()
              .forEach(member -> trial.lift(member.pod()));
      for (Spot spot : spots) {
        if (Objects.requireNonNull(spot.pod().spec().membership()).direct()
            && !FitRule.suitsItsPeers(spot)) {
          return false;
        }
        trial.place(spot);
      }
      return true;
    }
  }

  private @Nullable Overrun findOverrun(Plan plan) {
    List<Spot> spots = Spot.of(plan.seats().stream().map(seat -> seat.member.pod()).toList());
    try (Trial trial = new Trial(cluster)) {
      spots.forEach(spot -> trial.lift(spot.pod()));
      Amounts demand = Spot.demandOf(spots);
      // Whoever paid for a shared claim when the plan was made may have gone since.
      if (spots.stream().anyMatch(spot -> spot.pod().claimWish().sharesAClaim())) {
        int mark = trial.mark();
        spots.forEach(spot -> trial.place(spot.withFreshForecast()));
        demand = demand.atLeast(Spot.demandOf(Spot.of(trial.placedSince(mark))));
        trial.undoTo(mark);
      }
      return queues.findOverrun(Objects.requireNonNull(plan.gang.queue()), demand);
    }
  }

  private boolean stillFits(Seat seat) {
    Spot spot = Spot.of(seat.member.pod());
    try (Trial trial = new Trial(cluster)) {
      trial.lift(spot.pod());
      return FitRule.stillFits(spot);
    }
  }
}
