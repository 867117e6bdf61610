package io.merapi.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.BruteForce;
import io.merapi.engine.world.Partitions;
import io.merapi.engine.world.Rules;
import io.merapi.engine.world.Scene;
import io.merapi.engine.world.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One order to evict, and the checks that it must pass. */
final class Order {
  private final Decision.Evict order;
  private final Scene scene;
  private final Scene bound;
  private final Scene remaining;
  private final Scene expected;
  private final Scene cleared;
  private final Predicate<PodSpec> isNew;
  private final GroupSpec claimant;
  private final List<PodSpec> victims = new ArrayList<>();
  private final Map<String, List<PodSpec>> victimsByGang = new TreeMap<>();

  /**
   * @param scene with the planned pods placed
   * @param bound with only those placed whose binding was ordered before
   * @param leaving the pods that are terminating, or that other orders name
   * @param isNew which pods were planned in the same breath, and so perhaps after the order
   * @param batch all that was decided in the same breath
   */
  Order(
      Decision.Evict order,
      Scene scene,
      Scene bound,
      Predicate<PodSpec> leaving,
      Predicate<PodSpec> isNew,
      List<Decision> batch) {
    this.order = order;
    this.scene = scene;
    this.bound = bound;
    this.isNew = isNew;
    this.remaining = scene.without(leaving);
    this.claimant = scene.store().groups.get(order.gang().name());
    assertThat(claimant).as("the gang behind %s", order).isNotNull();
    for (Decision.Victim victim : order.victims()) {
      PodSpec pod = scene.pod(victim.pod().uid());
      assertThat(pod != null && pod.holdsRoom() && !pod.terminating())
          .as("%s runs, and so can be evicted", victim)
          .isTrue();
      victims.add(pod);
      victimsByGang.computeIfAbsent(Store.groupOf(pod), _ -> new ArrayList<>()).add(pod);
    }
    assertThat(victims).as("the victims of %s", order).isNotEmpty().doesNotHaveDuplicates();
    Set<PodRef> named = new HashSet<>();
    for (Decision decision : batch) {
      if (decision instanceof Decision.Evict other) {
        other.victims().forEach(victim -> named.add(victim.pod()));
      }
    }
    this.cleared = remaining.without(pod -> named.contains(pod.ref()));
    boolean isUnsettled =
        batch.stream().anyMatch(Decision.Withdraw.class::isInstance)
            || scene.pods().stream().anyMatch(leaving)
            || Prospects.hasUnseenPlans(scene);
    this.expected =
        withPromisesTo(group ->
            isUnsettled
                || victimsByGang.containsKey(group.ref().name())
                || !new BruteForce(scene, group).find().isEmpty()
                // Others may have been planned since in the room of a plan that this order took.
                || !new BruteForce(scene.without(isNew), group).find().isEmpty());
  }

  GroupSpec claimant() {
    return claimant;
  }

  boolean isRelease() {
    return order.victims().getFirst().ground() == Decision.Ground.RELEASE;
  }

  /** Whether its placement may rest on planned pods that no decision shows yet. */
  boolean mayHaveUnseenCompany() {
    return !Prospects.onlyNeedsRoom(scene, claimant) && Prospects.hasUnseenPlans(scene);
  }

  void checkVictims() {
    assertThat(Protections.of(remaining, victims)).as("the protection against %s", order).isNull();
    victimsByGang.values().forEach(this::checkLeftWholeOrGone);
  }

  void checkRelease() {
    assertThat(victimsByGang).as("the gangs that %s releases", order).containsOnlyKeys(name());
    List<PodSpec> standing = remaining.standing(claimant);
    boolean isOfASubGroup =
        victims.stream()
            .allMatch(pod ->
                !Partitions.isWhole(claimant, pod, standing)
                    && Partitions.isWhole(
                        claimant, pod, Rules.join(standing, remaining.waiting(claimant))));
    assertThat(
            isOfASubGroup
                || (remaining.isBroken(claimant) && remaining.waitsForItsMinimum(claimant)))
        .as("the gang or subgroup that %s releases is broken, and has its replacements", order)
        .isTrue();
    assertThat(victims)
        .as("the pods that %s releases, which a controller must make again", order)
        .allMatch(pod -> pod.membership().disruption().recreated());
  }

  void checkGrounds() {
    assertThat(Protections.from(claimant, expected, victims, this::guaranteeCounts))
        .as("the protection against %s", order)
        .isNull();
    assertThat(Protections.hasPodThatNeverPreempts(scene, claimant) && !mayHavePlannedSurplus())
        .as("the gang behind %s has a pod that never preempts", order)
        .isFalse();
    for (Decision.Victim victim : order.victims()) {
      PodSpec pod = scene.pod(victim.pod().uid());
      boolean isRight =
          switch (victim.ground()) {
            case PREEMPT -> mayPreempt(pod);
            case RECLAIM -> mayReclaim(pod);
            case RECALL -> victimsByGang.get(Store.groupOf(pod)).stream().anyMatch(this::mayRecall);
            case RELEASE, CARD_FAULT, MOVE, CONSOLIDATE, RESCHEDULE, DRAIN -> false;
          };
      assertThat(isRight).as("%s has that right over %s", name(), victim).isTrue();
    }
  }

  /** A pod with a plan no longer waits, and surplus members are nominated only one by one. */
  private boolean mayHavePlannedSurplus() {
    return scene.isWhole(claimant)
        && (scene.waiting(claimant).stream().anyMatch(isNew)
            || scene.running(claimant).stream().anyMatch(scene::isUnbound));
  }

  void checkWinner() {
    assertThat(new BruteForce(cleared, claimant).find())
        .as("the placement that %s makes room for", order)
        .isNotEmpty();
  }

  /** A victim of the claimant's own queue may also be what keeps that queue within its share. */
  void checkNoneCouldBeSpared() {
    boolean reclaims =
        victims.stream().anyMatch(pod -> !claimant.queue().equals(scene.queueOf(pod)));
    for (List<PodSpec> gang : victimsByGang.values()) {
      if (!mayHaveLostAPlan(scene.groupOf(gang.getFirst()))
          && (!reclaims || !claimant.queue().equals(scene.queueOf(gang.getFirst())))) {
        for (List<PodSpec> spared : unitsOf(gang)) {
          Scene gentler = remaining.without(pod -> victims.contains(pod) && !spared.contains(pod));
          assertThat(new BruteForce(gentler, claimant).find())
              .as("a placement that spares %s of %s", spared.getFirst().ref().uid(), order)
              .isEmpty();
        }
      }
    }
  }

  /** A gang goes whole if the room that is wanted was planned for a member of its minimum. */
  private boolean mayHaveLostAPlan(GroupSpec victim) {
    return !scene.waiting(victim).isEmpty()
        && (!remaining.isWhole(victim) || !victim.minResources().amounts().isEmpty());
  }

  private void checkLeftWholeOrGone(List<PodSpec> taken) {
    GroupSpec group = scene.groupOf(taken.getFirst());
    Scene after = remaining.without(taken::contains);
    if (group == null || after.running(group).isEmpty()) {
      return;
    }
    assertThat(keepsItsMinimum(after, group)).as("%s leaves %s whole", order, group.ref()).isTrue();
    assertThat(after.running(group))
        .filteredOn(pod -> taken.stream().anyMatch(Partitions.peersOf(group, pod, taken)::contains))
        .as("the peers that %s leaves of its victims' subgroups are whole", order)
        .allMatch(pod -> Partitions.isWhole(group, pod, after.running(group)));
    int highest = taken.stream().mapToInt(pod -> pod.membership().priority()).max().orElseThrow();
    if (group.minTaskMember().isEmpty() && group.subGroups().isEmpty()) {
      assertThat(after.running(group))
          .filteredOn(pod -> pod.membership().priority() >= highest)
          .as("the members of highest priority that %s leaves", order)
          .hasSizeGreaterThanOrEqualTo(group.minMember());
    }
  }

  private boolean mayPreempt(PodSpec pod) {
    GroupSpec group = scene.groupOf(pod);
    if (group == null || group.equals(claimant) || !group.queue().equals(claimant.queue())) {
      return false;
    }
    boolean isLower = group.priority() < claimant.priority();
    if (Prospects.wantsOnlySurplus(remaining, claimant)) {
      return isSurplus(pod) && isLower;
    }
    return (isSurplus(pod) && group.priority() <= claimant.priority())
        || (isLower && scene.store().policy.has(Policy.Feature.PREEMPT_BY_PRIORITY));
  }

  private boolean mayReclaim(PodSpec pod) {
    String queue = scene.queueOf(pod);
    if (queue == null
        || queue.equals(claimant.queue())
        || (Prospects.wantsOnlySurplus(remaining, claimant) && !isSurplus(pod))) {
      return false;
    }
    List<List<PodSpec>> units =
        order.victims().stream()
            .filter(victim -> victim.ground() == Decision.Ground.RECLAIM)
            .map(victim -> victimsByGang.get(victim.group().name()))
            .filter(gang -> queue.equals(scene.queueOf(gang.getFirst())))
            .distinct()
            .flatMap(gang -> unitsOf(gang).stream())
            .toList();
    List<PodSpec> reclaimed = units.stream().flatMap(List::stream).toList();
    List<PodSpec> unit = units.stream().filter(each -> each.contains(pod)).findAny().orElseThrow();
    Scene ours = remaining.without(isNew.or(victims::contains));
    List<Shares> readings = Shares.readings(scene, bound);
    // Each victim must be right if it is taken first, and some victim if it is taken last.
    Predicate<List<PodSpec>> isWithinShares =
        added ->
            readings.stream()
                .anyMatch(shares ->
                    shares.allow(added, ours, unit, expected)
                        && units.stream()
                            .anyMatch(last ->
                                shares.allow(
                                    added,
                                    ours,
                                    last,
                                    expected.without(each ->
                                        reclaimed.contains(each) && !last.contains(each)))));
    return mayHaveUnseenCompany()
        ? choicesOfMembers().anyMatch(isWithinShares)
        : !new BruteForce(cleared, claimant).where(isWithinShares).find().isEmpty();
  }

  /** The waiting members that could make up its minimum, wherever they went. */
  private Stream<List<PodSpec>> choicesOfMembers() {
    return Subsets.of(
            scene.waiting(claimant).stream()
                .map(pod -> Store.runningOn(pod, "a claimed node"))
                .toList())
        .filter(
            chosen -> Rules.areEnough(claimant, Rules.join(cleared.standing(claimant), chosen)));
  }

  /** A plan or a claim that no decision shows yet counts as held by its queue. */
  private Scene withPromisesTo(Predicate<GroupSpec> mayHaveOne) {
    return remaining.with(
        scene.store().groups.values().stream()
            .filter(group -> mayHaveOne.test(group) && !group.queue().equals(claimant.queue()))
            .flatMap(group -> scene.waiting(group).stream())
            .map(pod -> Store.runningOn(pod, "a claimed node"))
            .toList());
  }

  /** If some of a victim's resources are scarce, only those count. */
  private boolean guaranteeCounts(PodSpec pod, String resource) {
    Set<String> held = Rules.requested(scene.membersOf(scene.groupOf(pod)));
    return Shares.readings(scene, bound).stream()
        .allMatch(shares -> shares.isScarce(resource) || held.stream().noneMatch(shares::isScarce));
  }

  private boolean mayRecall(PodSpec pod) {
    long length = Objects.requireNonNullElse(Lifetimes.expected(scene.store(), pod), 0L);
    return pod.membership().disruption().loans().stream()
        .anyMatch(loan ->
            loan.lender().equals(claimant.uid())
                && (!loan.timed() || scene.now() >= pod.times().startedAt() + length));
  }

  private boolean isSurplus(PodSpec pod) {
    GroupSpec group = scene.groupOf(pod);
    return group == null || keepsItsMinimum(remaining.without(victims::contains), group);
  }

  /** A pod that has succeeded still fills its role, but makes none that runs spare. */
  private static boolean keepsItsMinimum(Scene after, GroupSpec group) {
    return after.isWhole(group) && after.running(group).size() >= Math.max(1, group.minMember());
  }

  /** Surplus members go one by one or by subgroups, and the others together. */
  private List<List<PodSpec>> unitsOf(List<PodSpec> gang) {
    GroupSpec group = scene.groupOf(gang.getFirst());
    return isSurplus(gang.getFirst())
        ? gang.stream()
            .map(pod ->
                group == null || leavesPeers(group, pod)
                    ? List.of(pod)
                    : Partitions.peersOf(group, pod, gang))
            .distinct()
            .toList()
        : List.of(gang);
  }

  private boolean leavesPeers(GroupSpec group, PodSpec pod) {
    return !Partitions.peersOf(group, pod, remaining.without(victims::contains).running(group))
        .isEmpty();
  }

  private String name() {
    return claimant.ref().name();
  }
}
