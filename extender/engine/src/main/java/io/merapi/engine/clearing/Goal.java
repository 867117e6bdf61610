package io.merapi.engine.clearing;

import io.merapi.engine.cluster.FitRule;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.placement.Selections;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.state.State;
import io.merapi.engine.topology.Domain;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What one gang is trying to start: enough of some members, where its limits and rules allow. */
public final class Goal {
  private final State state;
  private final Gang gang;
  private final List<Member> members;
  private final List<Batch> batches;
  private final Quorum wanted;
  private final BooleanSupplier mayStart;
  private final boolean isSurplus;
  private final boolean isOptional;
  private final Amounts firstChoice;

  /**
   * Makes a goal of waiting members. With none, it is only to pass the test.
   *
   * @param mayStart a test of the gang as a whole, as the ledger stands without its members
   */
  public Goal(
      State state, Gang gang, List<Member> members, Quorum wanted, BooleanSupplier mayStart) {
    this.state = state;
    this.gang = gang;
    this.members = members;
    this.batches = Batch.group(members);
    this.wanted = wanted;
    this.mayStart = mayStart;
    this.isSurplus = gang.shortfall().isEmpty();
    this.firstChoice =
        Batch.demandOf(Objects.requireNonNullElse(Selections.firstOf(batches, wanted), batches));
    this.isOptional =
        isSurplus && !(gang.live() == 0 && isOneUnit(members)) && !gang.isPromised(firstChoice);
  }

  /** The goal of starting all of these members of the same gang. */
  public Goal narrowedTo(List<Member> chosen) {
    return new Goal(state, gang, chosen, Quorum.of(chosen.size()), mayStart);
  }

  /** The same goal, with no test of the gang as a whole. */
  public Goal untested() {
    return new Goal(state, gang, members, wanted, () -> true);
  }

  public Gang gang() {
    return gang;
  }

  public Queue queue() {
    return Objects.requireNonNull(gang.queue());
  }

  public List<Member> members() {
    return members;
  }

  public List<Batch> batches() {
    return batches;
  }

  /**
   * Whether the members are beyond the gang's minMember, and so start one member or subgroup at a
   * time.
   */
  public boolean isSurplus() {
    return isSurplus;
  }

  /** Whether the gang can do without them: it has others running, and its minResources. */
  public boolean isOptional() {
    return isOptional;
  }

  /** Whether its minResources go beyond these members, as a Spark driver's do. */
  public boolean asksForMore() {
    return !demand().equals(firstChoice);
  }

  /** How long its members are expected to run, or null if that is not known of them all. */
  public @Nullable Long estimate() {
    return Member.longestEstimateOf(members);
  }

  /** What it takes of its queue's share, with the members that it would choose first. */
  public Amounts demand() {
    return firstChoice.atLeast(minResources());
  }

  /** The same, with the members that have been chosen. */
  public Amounts demandWith(List<Spot> spots) {
    return Spot.demandOf(spots).atLeast(minResources());
  }

  /**
   * Whether only what is on its own nodes, and the limits of its queue, can keep it from starting.
   */
  public boolean isLocal() {
    return isIndependent() && !asksForMore();
  }

  /** Places the members in the trial, if {@link #mayStart} has been seen to. */
  public Outcome placeMembers(Trial trial) {
    return state.placer().place(trial, gang, queue(), batches, wanted);
  }

  /** Where the members could go as the ledger stands, or null. It leaves the trial as it was. */
  public @Nullable List<Spot> findSpots(Trial trial) {
    if (!mayStart.getAsBoolean()) {
      return null;
    }
    if (members.isEmpty()) {
      return List.of();
    }
    int mark = trial.mark();
    List<Spot> spots =
        state.placer().fit(trial, gang, queue(), batches, wanted)
                instanceof Outcome.Placed(List<Pod> pods)
            ? Spot.of(pods)
            : null;
    trial.undoTo(mark);
    return spots;
  }

  /** False only if {@link #findSpots} would find none. It looks at sums alone. */
  boolean mightFit() {
    return members.isEmpty()
        || members.size() > wanted.total()
        || state.placer().hasTotalsFor(gang, firstChoice);
  }

  /** Whether the members could take these spots as the ledger stands. */
  public boolean canTake(Trial trial, List<Spot> spots) {
    return isAllowed(Spot.demandOf(spots), domainsAround(spots)) && fit(trial, spots);
  }

  public boolean isIndependent() {
    return batches.stream().allMatch(batch -> batch.sample().isIndependent());
  }

  /** Whether the pod is one whose company some member needs. */
  boolean seeksCompanyOf(Pod pod) {
    return !pod.countedIn().isEmpty()
        && batches.stream()
            .anyMatch(
                batch -> !Collections.disjoint(batch.sample().shape().affinity(), pod.countedIn()));
  }

  /**
   * The domains that hold these spots and the running members, and are of a tier that it allows.
   */
  List<Domain> domainsAround(List<Spot> spots) {
    return state.placer().domainsAround(gang, spots);
  }

  boolean isAllowed(Amounts demand, List<Domain> domains) {
    return mayStart.getAsBoolean()
        && state.queues().findOverrun(queue(), demand) == null
        && !domains.isEmpty()
        && (gang.topology() == null
            || gang.neededInOneDomain().copiesIn(domains.getLast().free()) >= 1);
  }

  /** Whether the pods fit their nodes, in this order. */
  static boolean fit(Trial trial, List<Spot> spots) {
    int mark = trial.mark();
    boolean fit = true;
    for (Iterator<Spot> each = spots.iterator(); fit && each.hasNext(); ) {
      Spot spot = each.next().withFreshForecast();
      fit = FitRule.fits(spot);
      trial.place(spot);
    }
    trial.undoTo(mark);
    return fit;
  }

  private static boolean isOneUnit(List<Member> members) {
    return members.size() == 1
        || members.stream()
            .map(Member::subGroup)
            .allMatch(
                subGroup -> subGroup != null && subGroup.equals(members.getFirst().subGroup()));
  }

  private Amounts minResources() {
    return isSurplus || gang.hasStarted() ? Amounts.NONE : gang.neededInOneDomain();
  }
}
