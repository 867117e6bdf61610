package io.merapi.engine.simulation;

import static io.merapi.engine.simulation.Dice.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.BruteForce;
import io.merapi.engine.world.Observer;
import io.merapi.engine.world.Partitions;
import io.merapi.engine.world.Rules;
import io.merapi.engine.world.Scene;
import io.merapi.engine.world.Store;
import io.merapi.engine.world.World;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Judges each decision as it is made, by what the engine had been told. */
final class Auditor implements Observer {
  private static final int MOST_ORDERS_IN_A_CALM = 60;

  private static final int MOST_STEPS_TO_REST = 2_000;

  private final World world;
  private final Map<String, Long> doomed = new HashMap<>();
  private final Set<String> troubled = new HashSet<>();
  private final Set<String> planned = new HashSet<>();
  private final Set<String> claimants = new HashSet<>();
  private final Set<String> keptRoomFor = new HashSet<>();
  private final Map<String, Long> brokenSince = new HashMap<>();
  private final Map<String, Decision.Evict> winners = new TreeMap<>();
  private double allowance = Double.MAX_VALUE;
  private long allowanceAt;
  private boolean hasNews;
  private int stepsSinceAChange;
  private boolean isCalm;
  private long calmSince;
  private int ordersInThisCalm;

  Auditor(World world) {
    this.world = world;
  }

  /** From now on nothing gets in the way of a gang that evicts. */
  void beginCalm() {
    isCalm = true;
    calmSince = world.now();
    ordersInThisCalm = 0;
  }

  void endCalm() {
    assertThat(winners.values()).as("the evictions whose gangs did not then start").isEmpty();
    isCalm = false;
  }

  /** Such a gang may be kept off nodes that kube-scheduler refused it, or paused from evicting. */
  boolean hasLostAPlan(GroupSpec group) {
    return world.store().membersOf(group.ref().name()).stream()
        .anyMatch(pod -> troubled.contains(pod.ref().uid()));
  }

  @Override
  public void happened(Event event) {
    stepsSinceAChange = event instanceof Event.SchedulerRefused ? stepsSinceAChange : 0;
  }

  @Override
  public void restarted() {
    doomed.clear();
    troubled.clear();
    planned.clear();
    claimants.clear();
    allowance = Double.MAX_VALUE;
  }

  @Override
  public void delivered(Event event) {
    hasNews = true;
    switch (event) {
      case Event.EvictionRefused(_, List<String> spared, _) -> {
        spared.forEach(doomed::remove);
        winners.clear();
      }
      case Event.PutPod(PodSpec pod) when pod.terminating() -> doomed.remove(pod.ref().uid());
      case Event.PutPod(PodSpec pod) when pod.hasEnded() -> winners.remove(nameOfGroup(pod));
      case Event.SetPolicy(Policy _) -> allowance = Double.MAX_VALUE;
      default -> {}
    }
  }

  @Override
  public void decided(List<Decision> decisions) {
    assertThat(++stepsSinceAChange).as("the steps with no change").isLessThan(MOST_STEPS_TO_REST);
    Set<String> nominated = new HashSet<>();
    for (Decision decision : decisions) {
      switch (decision) {
        case Decision.Nominate(PodRef pod, _) -> nominated.add(pod.uid());
        case Decision.Withdraw(PodRef pod, _) -> troubled.add(pod.uid());
        case Decision.GroupReport report
            when report.reason() != null
                && report.reason().cause() == Reason.Cause.EVICTING
                && report.booking() != null ->
            keptRoomFor.add(report.uid());
        case Decision.Bind(List<Decision.Placement> placements, _) ->
            placements.forEach(each ->
                winners.remove(nameOfGroup(world.outlook().told().pods.get(each.pod().uid()))));
        default -> {}
      }
    }
    Scene scene = world.outlook().planned(world.now());
    Predicate<PodSpec> isNew = pod -> nominated.contains(pod.ref().uid());
    scene.pods().stream().filter(isNew).forEach(pod -> excuseWinnersReclaimedBy(pod, scene));
    noteBrokenGangs();
    doomed.values().removeIf(ordered -> scene.now() >= ordered + Prospects.PATIENCE);
    for (Decision decision : decisions) {
      if (decision instanceof Decision.Evict evict) {
        check(
            evict,
            evict.dryRun() ? boundBefore(evict, decisions) : asOf(evict, scene, isNew),
            isNew,
            decisions);
      }
    }
    if (!nominated.isEmpty()) {
      checkFifo(scene, isNew, decisions);
    }
    notePlans(decisions);
    if (hasNews && !Prospects.hasUnseenPlans(scene)) {
      checkThatNoGangSleeps(scene);
    }
    hasNews = false;
    if (!winners.isEmpty() && isAnythingStuck(scene)) {
      winners.clear();
    }
  }

  private void check(
      Decision.Evict evict, Scene scene, Predicate<PodSpec> isNew, List<Decision> batch) {
    EvictionPolicy controls = scene.store().policy.eviction();
    assertThat(controls.mode())
        .as("the eviction mode during %s", evict)
        .isEqualTo(evict.dryRun() ? EvictionPolicy.Mode.DRY_RUN : EvictionPolicy.Mode.ON);
    Set<String> named = new HashSet<>();
    evict.victims().forEach(victim -> named.add(victim.pod().uid()));
    doomed.keySet().removeAll(named);
    Order order =
        new Order(
            evict,
            scene,
            boundBefore(evict, batch),
            pod -> doomed.containsKey(pod.ref().uid()) || Prospects.isAboutToGo(pod, scene.now()),
            isNew,
            batch);
    GroupSpec claimant = order.claimant();
    order.checkVictims();
    if (order.isRelease()) {
      order.checkRelease();
      assertThat(scene.now() - brokenSince.get(claimant.uid()))
          .as("how long the gang had waited for repair before %s", evict)
          .isGreaterThanOrEqualTo(controls.repairTimeout());
    } else if (!evict.dryRun()) {
      order.checkGrounds();
      if (!isTakenOver(claimant, scene, isNew, batch) && !order.mayHaveUnseenCompany()) {
        order.checkWinner();
      }
      // An order for surplus members does not say for how many.
      if (!scene.isWhole(claimant)
          && isUnhindered(scene, claimant)
          && hasNoRival(scene, claimant)
          && !hasARivalTakenAPlan(claimant, batch)
          && !Prospects.hasUnseenPlans(scene)) {
        order.checkNoneCouldBeSpared();
      }
      noteWinner(scene, claimant, evict);
    }
    if (!evict.dryRun()) {
      checkRate(controls, evict);
      named.forEach(uid -> doomed.put(uid, scene.now()));
    }
  }

  /**
   * Whether a gang of higher priority in its queue was planned in the same breath, or preempted it.
   * The room is then that gang's, whose own order must show a winner.
   */
  private static boolean isTakenOver(
      GroupSpec claimant, Scene scene, Predicate<PodSpec> isNew, List<Decision> batch) {
    Stream<GroupSpec> preemptors =
        batch.stream()
            .filter(Decision.Evict.class::isInstance)
            .map(Decision.Evict.class::cast)
            .filter(order ->
                order.victims().stream().anyMatch(victim -> victim.group().equals(claimant.ref())))
            .map(order -> scene.store().groups.get(order.gang().name()));
    return Stream.concat(scene.pods().stream().filter(isNew).map(scene::groupOf), preemptors)
        .anyMatch(other ->
            other.queue().equals(claimant.queue()) && other.priority() > claimant.priority());
  }

  /** The room of such a plan looks free, but was taken before and is claimed now. */
  private static boolean hasARivalTakenAPlan(GroupSpec claimant, List<Decision> batch) {
    return batch.stream()
        .anyMatch(decision ->
            decision instanceof Decision.Withdraw(_, String reason)
                && reason.startsWith("its room is needed for ")
                && !reason.endsWith("/" + claimant.ref().name()));
  }

  /** A dry run stops no plan, so its victim may gain members later in the same breath. */
  private Scene boundBefore(Decision.Evict evict, List<Decision> batch) {
    Scene scene = world.outlook().bound(world.now());
    return scene.with(
        batch.stream()
            // A bind that was ordered earlier in the batch had happened by the time of the order.
            .dropWhile(decision -> !decision.equals(evict))
            .filter(Decision.Bind.class::isInstance)
            .flatMap(bind -> ((Decision.Bind) bind).placements().stream())
            .map(placement -> scene.store().pods.get(placement.pod().uid()))
            .toList());
  }

  /** The scene before the gang that evicts was itself planned, if that happened in one breath. */
  private static Scene asOf(Decision.Evict evict, Scene scene, Predicate<PodSpec> isNew) {
    return scene.with(
        scene.pods().stream()
            .filter(pod -> isNew.test(pod) && evict.gang().name().equals(Store.groupOf(pod)))
            .map(pod -> scene.store().pods.get(pod.ref().uid()))
            .toList());
  }

  private void noteWinner(Scene scene, GroupSpec claimant, Decision.Evict evict) {
    claimants.add(claimant.uid());
    keptRoomFor.add(claimant.uid());
    if (isCalm) {
      assertThat(++ordersInThisCalm)
          .as("the evictions in a cluster that is left alone")
          .isLessThan(MOST_ORDERS_IN_A_CALM);
      // A surplus member is one of many, and a later order may be for the next.
      if (Prospects.onlyNeedsRoom(scene, claimant)
          && !scene.isWhole(claimant)
          && !isOutranked(scene, claimant)) {
        assertThat(winners.put(claimant.ref().name(), evict))
            .as("the earlier order, whose room was not kept, before %s", evict)
            .isNull();
      }
    }
  }

  /** A gang of higher priority in the same queue may take the room over. */
  private static boolean isOutranked(Scene scene, GroupSpec claimant) {
    return scene.store().groups.values().stream()
        .filter(other -> other.queue().equals(claimant.queue()))
        .anyMatch(
            other -> other.priority() > claimant.priority() && !scene.waiting(other).isEmpty());
  }

  /**
   * Another queue may reclaim a winner's room as soon as that is planned, unless it is protected.
   */
  private void excuseWinnersReclaimedBy(PodSpec pod, Scene scene) {
    Policy policy = scene.store().policy;
    if (policy.has(Policy.Feature.RECLAIM) && policy.sharing() != Policy.Sharing.NONE) {
      winners
          .keySet()
          .removeIf(name -> {
            GroupSpec winner = scene.store().groups.get(name);
            return winner.terms().preemptable() && !winner.queue().equals(scene.queueOf(pod));
          });
    }
  }

  /** A bucket that holds a minute's worth, and that only a full one lets an order overdraw. */
  private void checkRate(EvictionPolicy controls, Decision.Evict evict) {
    int rate = controls.podsPerMinute();
    allowance = Math.min(rate, allowance + rate * (world.now() - allowanceAt) / (double) MINUTE);
    allowanceAt = world.now();
    assertThat(allowance + 1e-6)
        .as("what the rate limit allowed before %s", evict)
        .isGreaterThanOrEqualTo(Math.min(rate, evict.victims().size()));
    allowance -= evict.victims().size();
  }

  private void notePlans(List<Decision> batch) {
    for (Decision decision : batch) {
      switch (decision) {
        case Decision.Nominate(PodRef pod, _) -> planned.add(pod.uid());
        case Decision.Withdraw(PodRef pod, _) -> planned.remove(pod.uid());
        case Decision.Bind(List<Decision.Placement> placements, _) ->
            placements.forEach(each -> planned.remove(each.pod().uid()));
        default -> {}
      }
    }
  }

  private void checkFifo(Scene scene, Predicate<PodSpec> isNew, List<Decision> batch) {
    for (GroupSpec group : scene.store().groups.values()) {
      List<PodSpec> standing = scene.standing(group);
      if (scene.isWhole(group)
          && standing.stream().noneMatch(Rules::needsOtherPods)
          && standing.stream().allMatch(isNew)
          // A pod that is only moved to another node had its turn when it was first planned.
          && standing.stream().noneMatch(pod -> planned.contains(pod.ref().uid()))
          && standing.stream().noneMatch(pod -> troubled.contains(pod.ref().uid()))
          && !keptRoomFor.contains(group.uid())) {
        assertThat(Prospects.aheadInFifo(scene, group))
            .as("the gangs that %s has passed in a FIFO queue", group.ref())
            .filteredOn(
                other -> other.priority() >= group.priority() && scene.running(other).isEmpty())
            .filteredOn(other -> !mayHaveHadAPlanReclaimed(scene, other, isNew, batch))
            .noneMatch(
                other -> scene.waitsForItsMinimum(other) && Prospects.onlyNeedsRoom(scene, other));
      }
    }
  }

  /** No decision shows a plan that another queue reclaims in the breath in which it was made. */
  private static boolean mayHaveHadAPlanReclaimed(
      Scene scene, GroupSpec group, Predicate<PodSpec> isNew, List<Decision> batch) {
    // A gang that takes running pods as well shows only by its order, as it must wait for them.
    boolean hasAnotherQueueEvicted =
        batch.stream()
            .anyMatch(decision ->
                decision instanceof Decision.Evict order
                    && !order.dryRun()
                    && order.victims().stream().anyMatch(victim -> victim.ground().hasAWinner())
                    && !scene
                        .store()
                        .groups
                        .get(order.gang().name())
                        .queue()
                        .equals(group.queue()));
    return scene.store().policy.has(Policy.Feature.RECLAIM)
        && (hasAnotherQueueEvicted
            || scene.pods().stream()
                .anyMatch(isNew.and(pod -> !group.queue().equals(scene.queueOf(pod)))))
        && !new BruteForce(scene.without(isNew), group).find().isEmpty();
  }

  /** Only a refusal is worth a pause: all else that helps a gang wakes it at once. */
  private void checkThatNoGangSleeps(Scene scene) {
    for (GroupSpec group : scene.store().groups.values()) {
      if (isUnhindered(scene, group)
          && !claimants.contains(group.uid())
          && scene.running(group).stream().noneMatch(pod -> doomed.containsKey(pod.ref().uid()))
          && Prospects.aheadInFifo(scene, group).isEmpty()) {
        List<PodSpec> placement = new BruteForce(scene, group).find();
        if (!placement.isEmpty() && hasNoRival(scene, group)) {
          fail("%s was not woken, though it could start as %s", group.ref(), placement);
        }
      }
    }
  }

  private void noteBrokenGangs() {
    Scene scene = world.outlook().bound(world.now());
    for (GroupSpec group : scene.store().groups.values()) {
      List<PodSpec> standing = scene.standing(group);
      if (scene.isBroken(group)
          || scene.running(group).stream()
              .anyMatch(pod -> !Partitions.isWhole(group, pod, standing))) {
        brokenSince.putIfAbsent(group.uid(), scene.now());
      } else {
        brokenSince.remove(group.uid());
      }
    }
  }

  /** Whether the engine knows of no refusal or pause that brute force would overlook. */
  private boolean isUnhindered(Scene scene, GroupSpec group) {
    return Prospects.isOwedASearch(scene, group)
        && Prospects.onlyNeedsRoom(scene, group)
        && scene.waiting(group).stream().noneMatch(pod -> troubled.contains(pod.ref().uid()));
  }

  /** Whether no other gang can be keeping room, which decisions do not show at once. */
  private boolean hasNoRival(Scene scene, GroupSpec group) {
    boolean mayBeMakingRoom =
        scene.pods().stream()
            .anyMatch(pod -> pod.terminating() || doomed.containsKey(pod.ref().uid()));
    if (scene.store().policy.reservations() == 0 && !mayBeMakingRoom) {
      return true;
    }
    return scene.store().groups.values().stream()
        .filter(other -> !other.equals(group) && !scene.waiting(other).isEmpty())
        .allMatch(other ->
            Prospects.onlyNeedsRoom(scene, other)
                && ((Prospects.wantsOnlySurplus(scene, other) && !mayBeMakingRoom)
                    || Prospects.isHopeless(scene, other)));
  }

  private boolean isAnythingStuck(Scene scene) {
    return scene.pods().stream()
        .anyMatch(pod ->
            pod.terminating()
                && scene.now() > pod.times().goneBy()
                && pod.times().goneBy() + Prospects.PATIENCE >= calmSince);
  }

  private static String nameOfGroup(PodSpec pod) {
    return String.valueOf(Store.groupOf(pod));
  }
}
