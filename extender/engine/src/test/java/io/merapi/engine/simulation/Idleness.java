package io.merapi.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Booking;
import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Loan;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.world.BruteForce;
import io.merapi.engine.world.Limits;
import io.merapi.engine.world.Rules;
import io.merapi.engine.world.Scene;
import io.merapi.engine.world.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Looks, in a cluster at rest, for a gang that could start or could evict its way in. */
final class Idleness {
  /** So few that the engine's 64 tries cover every set of them. */
  private static final int MOST_CANDIDATES = 6;

  private static final Comparator<PodSpec> MINIMUM_FIRST =
      Comparator.comparingInt((PodSpec pod) -> -pod.membership().priority())
          .thenComparingLong(pod -> pod.times().startedAt());

  private final Scene scene;

  private final Predicate<GroupSpec> isPaused;
  private final Policy policy;
  private final Map<GroupSpec, Booking> bookings = new LinkedHashMap<>();

  Idleness(Scene scene, Store written, Predicate<GroupSpec> isPaused) {
    this.isPaused = isPaused;

    this.scene = scene;
    this.policy = scene.store().policy;
    written.groupReports.forEach((name, report) -> {
      if (report.booking() != null) {
        bookings.put(scene.store().groups.get(name), report.booking());
      }
    });
  }

  void check() {
    for (GroupSpec group : scene.store().groups.values()) {
      if (Prospects.isOwedASearch(scene, group) && Prospects.aheadInFifo(scene, group).isEmpty()) {
        List<GroupSpec> holders =
            bookings.keySet().stream().filter(holder -> !holder.equals(group)).toList();
        List<GroupSpec> unwilling =
            holders.stream().filter(holder -> !wouldLend(holder, group)).toList();
        assertThat(clearOf(unwilling, scene, group).find())
            .as("a placement that was missed for %s", group)
            .isEmpty();
        if (mayEvict(group) && Prospects.onlyNeedsRoom(scene, group)) {

          checkCannotEvict(group, holders);
        }
      }
    }
  }

  /** A search that leaves each holder room for all its waiting pods, on each of its nodes. */
  private BruteForce clearOf(List<GroupSpec> holders, Scene room, GroupSpec group) {
    List<PodSpec> obstacles = new ArrayList<>();
    List<PodSpec> expected = new ArrayList<>();
    for (GroupSpec holder : holders) {
      for (String node : bookings.get(holder).nodes()) {
        scene.waiting(holder).forEach(pod -> obstacles.add(Store.runningOn(pod, node)));
      }
      expected.addAll(scene.waiting(holder));
    }
    Scene charged = new Scene(room.store(), Map.of(), Rules.join(room.pods(), obstacles), 0);
    boolean mayClash =
        expected.stream().anyMatch(Rules::mindsOtherPods)
            && scene.waiting(group).stream().anyMatch(Rules::mindsOtherPods);
    return new BruteForce(room, group)
        .around(obstacles)
        .where(added ->
            !mayClash
                && holders.stream().allMatch(holder -> holder.minResources().amounts().isEmpty())
                && Limits.breach(charged, group.queue(), added) == null
                && (holders.isEmpty() || !hasGuarantees()));
  }

  private boolean hasGuarantees() {
    return scene.store().queues.values().stream()
        .anyMatch(queue -> !queue.guarantee().amounts().isEmpty());
  }

  /** Whether the gang is sure to end before the holder starts, or else can be recalled. */
  private boolean wouldLend(GroupSpec holder, GroupSpec group) {
    Long start = bookings.get(holder).estimatedStart();
    List<Long> lengths =
        scene.waiting(group).stream().map(pod -> Lifetimes.expected(scene.store(), pod)).toList();
    if (start != null && lengths.stream().anyMatch(length -> length != null)) {
      return lengths.stream().allMatch(length -> length != null && scene.now() + length < start);
    }
    List<PodSpec> started =
        scene.waiting(group).stream()
            .map(pod -> Store.bound(pod, "", scene.now(), Set.of()))
            .toList();
    return mayEvict(holder)
        && !waitsOnlyForBorrowers(holder)
        && scene.running(group).isEmpty()
        && started.stream().noneMatch(pod -> pod.labels().containsKey("budget"))
        && group.terms().minAvailable() == null
        && group.terms().maxUnavailable() == null
        && !hasGuarantees()
        && Protections.of(scene.with(started), started) == null
        && Protections.from(holder, scene.with(started), started, (_, _) -> true) == null;
  }

  /** Nothing more is lent then, even if those can no longer be recalled. */
  private boolean waitsOnlyForBorrowers(GroupSpec holder) {
    Loan loan = new Loan(holder.uid(), false);
    Predicate<PodSpec> borrows =
        pod ->
            pod.holdsRoom()
                && pod.membership() != null
                && pod.membership().disruption().loans().contains(loan);
    return scene.pods().stream().anyMatch(borrows)
        && !new BruteForce(scene.without(borrows), holder)
            .on(node -> bookings.get(holder).nodes().contains(node.name()))
            .find()
            .isEmpty();
  }

  private boolean mayEvict(GroupSpec group) {
    return policy.eviction().mode() == EvictionPolicy.Mode.ON
        && !isPaused.test(group)
        && !Protections.hasPodThatNeverPreempts(scene, group);
  }

  private void checkCannotEvict(GroupSpec group, List<GroupSpec> holders) {
    List<PodSpec> others =
        scene.placed().stream()
            .filter(pod -> pod.membership() != null && !group.equals(scene.groupOf(pod)))
            .toList();
    if (scene.isWhole(group)
        || clearOf(holders, scene.without(others::contains), group).find().isEmpty()) {
      return;
    }
    List<List<PodSpec>> candidates =
        scene.store().groups.values().stream()
            .filter(other -> !other.equals(group) && !holders.contains(other))
            .flatMap(other -> candidatesOf(other, group).stream())
            .filter(victims -> mayTake(group, victims))
            .toList();
    if (candidates.size() > MOST_CANDIDATES) {
      return;
    }
    for (List<List<PodSpec>> units : Subsets.of(candidates).toList()) {
      List<PodSpec> victims = units.stream().flatMap(List::stream).distinct().toList();
      if (mayTake(group, victims)
          && holders.stream().noneMatch(holder -> keepsCompanyWith(holder, victims))) {
        assertThat(
                clearOf(holders, scene.without(victims::contains), group)
                    .where(added -> areWithinShares(group, added, units))
                    .find())
            .as(
                "a placement that %s could have by evicting %s",
                group.ref(), victims.stream().map(pod -> pod.ref().uid()).toList())
            .isEmpty();
      }
    }
  }

  /** Evicting pods that a holder's affinity asks for can spoil its reservation too. */
  private boolean keepsCompanyWith(GroupSpec holder, List<PodSpec> victims) {
    return scene.waiting(holder).stream()
        .flatMap(pod -> pod.shape().affinity().stream())
        .anyMatch(term -> victims.stream().anyMatch(term::matches));
  }

  /** The whole gang, and each member that is surplus however ties are broken. */
  private List<List<PodSpec>> candidatesOf(GroupSpec other, GroupSpec claimant) {
    List<PodSpec> running = scene.running(other);
    boolean isOwn = other.queue().equals(claimant.queue());
    List<List<PodSpec>> candidates = new ArrayList<>();
    if (!running.isEmpty()
        && (!isOwn
            || (other.priority() < claimant.priority()
                && policy.has(Policy.Feature.PREEMPT_BY_PRIORITY)))) {
      candidates.add(running);
    }
    if (other.minTaskMember().isEmpty()
        && other.subGroups().isEmpty()
        && other.minResources().amounts().isEmpty()
        && (!isOwn || other.priority() <= claimant.priority())) {
      running.stream()
          .filter(pod ->
              running.stream().filter(peer -> MINIMUM_FIRST.compare(peer, pod) < 0).count()
                  >= Math.max(1, other.minMember()))
          .forEach(pod -> candidates.add(List.of(pod)));
    }
    return candidates;
  }

  private boolean mayTake(GroupSpec group, List<PodSpec> victims) {
    return victims.stream()
            .map(scene::groupOf)
            .allMatch(other ->
                other.terms().maxUnavailable() == null && other.terms().minAvailable() == null)
        && Protections.of(scene, victims) == null
        && Protections.from(group, scene, victims, (_, _) -> true) == null;
  }

  /** The engine weighs such a gang against its share by the members that it would choose first. */
  private boolean hasAChoiceOfMembers(GroupSpec group) {
    List<PodSpec> waiting = scene.waiting(group);
    return group.minMember() - scene.standing(group).size() < waiting.size()
        && waiting.stream().map(pod -> pod.shape().request()).distinct().count() > 1;
  }

  /** Whether the shares allow it in whichever order the victims are taken. */
  private boolean areWithinShares(GroupSpec group, List<PodSpec> added, List<List<PodSpec>> units) {
    List<PodSpec> victims = units.stream().flatMap(List::stream).toList();
    for (List<PodSpec> unit : units) {
      GroupSpec other = scene.groupOf(unit.getFirst());
      if (!other.queue().equals(group.queue())) {
        boolean isElastic = scene.running(other).size() > Math.max(1, other.minMember());
        for (List<PodSpec> last :
            isElastic ? unit.stream().map(List::of).toList() : List.of(unit)) {
          Scene theirs = scene.without(pod -> victims.contains(pod) && !last.contains(pod));
          if (policy.usageHalfLife() != null
              || hasAChoiceOfMembers(group)
              || !Shares.readings(scene, scene).stream()
                  .allMatch(shares -> shares.allow(added, scene, last, theirs))) {
            return false;
          }
        }
      }
    }
    return true;
  }
}
