package io.merapi.engine.eviction;

import io.merapi.engine.barrier.Plans;
import io.merapi.engine.clearing.Clearing;
import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Gpus;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.SubGroup;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses victims and orders their eviction. Every order passes the operator's controls here. */
public final class Evictions {
  private static final long DRY_RUN_PERIOD = 60_000;

  /**
   * All that a gang's dry runs have named, as each kind of its extra pods has victims of its own.
   */
  private record DryRun(Set<Decision.Victim> victims, long at) {}

  private final State state;
  private final Rights rights;
  private final Residents residents;
  private final Protections protections;
  private final Departures departures;
  private final Plans plans;
  private final Pins pins;
  private final Consumer<Decision> outbox;
  private final Map<Gang, DryRun> dryRuns = new HashMap<>();
  private final Set<Member> toldCasualties = new HashSet<>();
  private final List<Decision.Evict> unsent = new ArrayList<>();
  private Allotment allotment = new Allotment();
  private int allottedRate;

  public Evictions(
      State state,
      Rights rights,
      Residents residents,
      Protections protections,
      Departures departures,
      Plans plans,
      Consumer<Decision> outbox) {
    this.state = state;
    this.rights = rights;
    this.residents = residents;
    this.protections = protections;
    this.departures = departures;
    this.plans = plans;
    this.outbox = outbox;
    this.pins = new Pins(state);
  }

  /**
   * The lightest victims that would let the goal be met as the trial stands, or null. A gang that
   * may not evict counts only on pods that are leaving anyway.
   *
   * @param taken spots that other gangs are going to take
   * @param borrowers gangs that may owe it their room
   */
  public @Nullable Choice choose(
      Trial trial,
      Goal goal,
      List<Spot> taken,
      Collection<Gang> borrowers,
      Predicate<Choice> isAcceptable,
      Alarm alarm) {
    return search(trial, goal, taken, borrowers, departures.leaving(), isAcceptable, alarm);
  }

  /** Whether the goal could be met, by evicting or not, once another's victims had gone. */
  public boolean couldFollow(
      Choice other,
      Trial trial,
      Goal goal,
      List<Spot> taken,
      Collection<Gang> borrowers,
      Alarm alarm) {
    List<Pod> leaving =
        Stream.concat(departures.leaving().stream(), other.pods().stream()).distinct().toList();
    return search(trial, goal, taken, borrowers, leaving, _ -> true, alarm) != null;
  }

  private @Nullable Choice search(
      Trial trial,
      Goal goal,
      List<Spot> taken,
      Collection<Gang> borrowers,
      List<Pod> leaving,
      Predicate<Choice> isAcceptable,
      Alarm alarm) {
    List<Victim> candidates =
        rights.mayEvict(goal.gang())
            ? new Candidates(state, rights, protections, goal, alarm)
                .among(residents, borrowers, leaving)
            : leaving.stream().map(Victim::leaving).toList();
    return new VictimSearch(
            state,
            goal,
            open -> Clearing.find(trial, goal, taken, open),
            choice -> needsNoPassingCompany(trial, choice, leaving) && isAcceptable.test(choice))
        .run(candidates);
  }

  /** A pod that is leaving, or has yet to come, may not be there when the victims have gone. */
  private static boolean needsNoPassingCompany(Trial trial, Choice choice, List<Pod> leaving) {
    if (choice.goal().isIndependent()) {
      return true;
    }
    int mark = trial.mark();
    Stream.concat(leaving.stream(), choice.pods().stream())
        .filter(pod -> pod.node() != null)
        .forEach(trial::lift);
    boolean fits = choice.goal().canTake(trial, choice.spots());
    trial.undoTo(mark);
    return fits;
  }

  /** Returns whether the victims will go. */
  public boolean order(Choice choice, Alarm alarm) {
    return order(choice.goal().gang(), choice.evicted(), alarm);
  }

  /**
   * Releases the survivors of a broken gang, if they can all be made again. Returns whether it did.
   */
  public boolean release(Gang gang, Collection<Member> broken, Alarm alarm) {
    List<Member> survivors =
        broken.stream().filter(Member::isLive).sorted(Member.START_ORDER).toList();
    Map<Allowance, Integer> draws = protections.review(alarm).drawsOf(survivors);
    return draws != null
        && survivors.stream().allMatch(member -> member.membership().disruption().recreated())
        && order(
            gang,
            List.of(
                new Victim(
                    survivors,
                    survivors.size() == gang.live(),
                    Decision.Ground.RELEASE,
                    draws,
                    Loss.NOTHING)),
            alarm);
  }

  /**
   * Evicts a running member whose card has failed. Its marks do not protect it, as its work is
   * lost.
   */
  void evictForItsCard(Member member, Alarm alarm) {
    if (protections.review(alarm).mayAskFor(member)) {
      var _ =
          order(
              member.gang(),
              List.of(
                  new Victim(
                      List.of(member), false, Decision.Ground.CARD_FAULT, Map.of(), Loss.NOTHING)),
              alarm);
    }
  }

  /**
   * Evicts running members of one gang, which nothing protects, from nodes that are no longer lent.
   */
  void drain(List<Member> members, Alarm alarm) {
    Victim victim = new Victim(members, false, Decision.Ground.DRAIN, Map.of(), Loss.NOTHING);
    var _ = order(victim.gang(), List.of(victim), alarm);
  }

  /** Forgets what dry runs have said about members with failed cards, but for these. */
  void forgetCasualtiesBut(Set<Member> casualties) {
    toldCasualties.retainAll(casualties);
  }

  /**
   * Takes back the orders of this round whose winners have since lost their claims, or been evicted
   * themselves. Returns whether there were any.
   */
  public boolean cancelUnwanted(BiPredicate<Gang, Pod> isClaimedFor) {
    List<Decision.Evict> unwanted =
        unsent.stream()
            .filter(order ->
                order.victims().stream()
                    .noneMatch(victim ->
                        !victim.ground().hasAWinner()
                            || isClaimedFor.test(
                                state.gangs().obtain(order.gang()), memberOf(victim).pod())))
            .toList();
    unwanted.forEach(order -> cancel(order, isClaimedFor));
    return !unwanted.isEmpty();
  }

  /**
   * A claim that counted on these victims' going must choose its own afresh. So must one that takes
   * the rest of their gang or subgroup.
   */
  private void cancel(Decision.Evict order, BiPredicate<Gang, Pod> isClaimedFor) {
    if (!unsent.remove(order)) {
      return;
    }
    List<Member> spared = order.victims().stream().map(this::memberOf).toList();
    spared.forEach(member -> departures.spare(member, false));
    for (Decision.Evict other : List.copyOf(unsent)) {
      Gang winner = state.gangs().obtain(other.gang());
      if (spared.stream()
          .anyMatch(
              member -> isClaimedFor.test(winner, member.pod()) || wouldSplit(other, member))) {
        cancel(other, isClaimedFor);
      }
    }
  }

  private boolean wouldSplit(Decision.Evict order, Member spared) {
    Gang gang = spared.gang();
    SubGroup subGroup = spared.subGroup();
    boolean lacksPeers = subGroup != null && !gang.subGroups().isWhole(subGroup);
    return (lacksPeers || !gang.isWhole())
        && order.victims().stream()
            .filter(victim -> victim.group().equals(gang.ref()))
            .anyMatch(
                victim -> !gang.isWhole() || Objects.equals(subGroup, memberOf(victim).subGroup()));
  }

  /** Call at the end of a round. */
  public void sendOrders() {
    unsent.forEach(outbox);
    unsent.clear();
  }

  /** Call when the gang no longer waits. */
  public void forget(Gang gang) {
    dryRuns.remove(gang);
  }

  /** Who could be moved for this gang, or with none on another ground. */
  public Movables movables(
      @Nullable Gang winner, Decision.Ground ground, int mostPods, Alarm alarm) {
    pins.review();
    return new Movables(state, protections, pins, winner, ground, mostPods, alarm);
  }

  /** Takes each victim with the nodes that it is to go to. Returns whether they will go. */
  public boolean orderMoves(
      @Nullable Gang winner,
      SequencedMap<Victim, List<String>> moves,
      EvictionPolicy.Mode mode,
      Alarm alarm) {
    Gang gang = winner == null ? moves.firstEntry().getKey().gang() : winner;
    List<Victim> victims = List.copyOf(moves.keySet());
    return order(gang, victims, runningOf(gang, victims, moves), mode, alarm);
  }

  /** Those of its pods that run, as an order would name them. */
  public List<Decision.Victim> runningOf(Choice choice) {
    return runningOf(choice.goal().gang(), choice.evicted(), Map.of());
  }

  private List<Decision.Victim> runningOf(
      Gang gang, List<Victim> victims, Map<Victim, List<String>> moves) {
    List<Decision.Victim> running = new ArrayList<>();
    for (Victim victim : victims) {
      String message = Grounds.describe(victim, gang, moves.getOrDefault(victim, List.of()));
      victim.members.stream()
          .filter(member -> member.progress() == Member.Progress.NONE)
          .forEach(member ->
              running.add(
                  new Decision.Victim(
                      member.ref(),
                      victim.gang().ref(),
                      victim.ground,
                      message,
                      Gpus.heldBy(member.pod()))));
    }
    return running;
  }

  private boolean order(Gang gang, List<Victim> victims, Alarm alarm) {
    return order(
        gang, victims, runningOf(gang, victims, Map.of()), state.policy().eviction().mode(), alarm);
  }

  private boolean order(
      Gang gang,
      List<Victim> victims,
      List<Decision.Victim> running,
      EvictionPolicy.Mode mode,
      Alarm alarm) {
    EvictionPolicy policy = state.policy().eviction();
    if (mode == EvictionPolicy.Mode.DRY_RUN && !running.isEmpty()) {
      tellOfDryRun(gang, running, alarm);
    }
    if (mode != EvictionPolicy.Mode.ON
        || !(running.isEmpty() || mayEvictNow(running.size(), policy, alarm))) {
      return false;
    }
    victims.forEach(victim -> remove(victim, gang));
    if (!running.isEmpty()) {
      unsent.add(new Decision.Evict(gang.ref(), running, false));
    }
    return true;
  }

  private Member memberOf(Decision.Victim victim) {
    return Objects.requireNonNull(state.gangs().findMember(victim.pod().uid()));
  }

  private boolean mayEvictNow(int pods, EvictionPolicy policy, Alarm alarm) {
    if (allottedRate != policy.podsPerMinute()) {
      allottedRate = policy.podsPerMinute();
      allotment = new Allotment();
    }
    return allotment.take(pods, allottedRate, state.now(), alarm);
  }

  private void remove(Victim victim, Gang winner) {
    List<Member> running =
        victim.members.stream()
            .filter(member -> member.progress() == Member.Progress.NONE)
            .toList();
    victim.members.forEach(
        member -> plans.dropPlanOf(member.pod(), "its room is needed for " + winner.title()));
    running.forEach(departures::doom);
    if (victim.ground == Decision.Ground.RESCHEDULE) {
      pins.noteRescheduled(victim.gang());
    }
    plans.review(victim.gang());
  }

  private void tellOfDryRun(Gang gang, List<Decision.Victim> victims, Alarm alarm) {
    if (victims.getFirst().ground() == Decision.Ground.CARD_FAULT) {
      if (toldCasualties.add(memberOf(victims.getFirst()))) {
        outbox.accept(new Decision.Evict(gang.ref(), victims, true));
      }
      return;
    }
    DryRun last = dryRuns.get(gang);
    if (last == null
        || (!last.victims().containsAll(victims) && alarm.hasCome(last.at() + DRY_RUN_PERIOD))) {
      Set<Decision.Victim> told = last == null ? new HashSet<>() : last.victims();
      told.removeIf(victim -> state.gangs().findMember(victim.pod().uid()) == null);
      told.addAll(victims);
      dryRuns.put(gang, new DryRun(told, state.now()));
      outbox.accept(new Decision.Evict(gang.ref(), victims, true));
    }
  }
}
