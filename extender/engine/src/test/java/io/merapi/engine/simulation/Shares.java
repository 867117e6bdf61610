package io.merapi.engine.simulation;

import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.QueueSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.world.BruteForce;
import io.merapi.engine.world.Guarantees;
import io.merapi.engine.world.Limits;
import io.merapi.engine.world.Partitions;
import io.merapi.engine.world.PodDraft;
import io.merapi.engine.world.Rules;
import io.merapi.engine.world.Scene;
import io.merapi.engine.world.Shorthand;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The queues' shares, as the manual gives them. */
final class Shares {
  private static final double ROUNDING = 1e-6;

  private static final int HALVINGS = 45;

  private static final List<String> RESOURCES = List.of(Resources.CPU, Shorthand.GPU);

  private final Scene scene;
  private final List<String> resources;
  private final Map<String, Guarantees> guarantees = new HashMap<>();
  private final Map<String, Set<String>> children = new HashMap<>();
  private final Map<List<String>, Double> weighed = new HashMap<>();
  private final Map<String, List<PodSpec>> asking = new TreeMap<>();

  private Shares(Scene scene, Scene bound, List<GroupSpec> counted, List<String> resources) {
    this.resources = resources;
    this.scene = scene;
    List<PodSpec> able = counted.stream().flatMap(group -> ableOf(group).stream()).toList();
    for (PodSpec pod : scene.pods()) {
      if (scene.queueOf(pod) != null
          && ((pod.holdsRoom() && !pod.terminating()) || able.contains(pod))) {
        asking.computeIfAbsent(scene.queueOf(pod), _ -> new ArrayList<>()).add(pod);
      }
    }
    for (GroupSpec group : counted) {
      long unasked =
          Rules.amount(group.minResources(), Resources.CPU)
              - Rules.total(Rules.join(scene.running(group), ableOf(group)), Resources.CPU);
      // A gang has started once its binding is ordered, though the API server has yet to show it.
      if (unasked > 0 && bound.standing(group).isEmpty()) {
        asking
            .computeIfAbsent(group.queue(), _ -> new ArrayList<>())
            .add(PodDraft.pod("cpu=" + unasked / 1000).build("to come", null));
      }
    }
  }

  /** A member of a subgroup that cannot be made whole cannot start, and so asks for nothing. */
  private List<PodSpec> ableOf(GroupSpec group) {
    return Partitions.completable(
        group,
        scene.standing(group),
        scene.waiting(group).stream()
            .filter(pod -> Rules.fitsSomeEmptyNode(pod, scene.store()))
            .toList());
  }

  /**
   * One for each way to count the doubtful gangs: those that the nodes could hold by their sizes,
   * and that something else keeps out; and to break a tie between resources. An eviction must be
   * right by one, and is owed if by all.
   *
   * @param bound the same scene without the pods that are only planned
   */
  static List<Shares> readings(Scene scene, Scene bound) {
    Scene empty = scene.without(PodSpec::holdsRoom);
    List<List<GroupSpec>> readings = new ArrayList<>(List.of(new ArrayList<>()));
    for (GroupSpec group : scene.store().groups.values()) {
      boolean hasPodsToPlace =
          scene.waiting(group).size()
              >= Math.max(1, group.minMember() - scene.standing(group).size());
      if (hasPodsToPlace || !group.minResources().amounts().isEmpty()) {
        List<List<GroupSpec>> with = new ArrayList<>();
        for (List<GroupSpec> others : readings) {
          with.add(new ArrayList<>(others));
          with.getLast().add(group);
        }
        if (Prospects.isSetUp(scene, group)
            && scene.running(group).isEmpty()
            && group.minResources().amounts().isEmpty()
            && !new BruteForce(empty, group).find().isEmpty()) {
          readings.clear();
        }
        readings.addAll(with);
      }
    }
    return readings.stream()
        .flatMap(counted ->
            Stream.of(RESOURCES, RESOURCES.reversed())
                .map(tieBreak -> new Shares(scene, bound, counted, tieBreak)))
        .toList();
  }

  /**
   * Whether the shares let a gang take one victim.
   *
   * @param ours the holdings once the other victims are gone, without the claimant's new pods
   * @param theirs the holdings just before this victim is taken
   */
  boolean allow(List<PodSpec> added, Scene ours, List<PodSpec> victim, Scene theirs) {
    String taker = scene.queueOf(added.getFirst());
    String giver = scene.queueOf(victim.getFirst());
    return switch (scene.store().policy.sharing()) {
      case NONE -> false;
      case PROPORTION, CAPACITY ->
          isWithin(ours.with(added), taker, added)
              && !isWithin(theirs, giver, victim)
              && hasTooMuchOfWhatIsWanted(theirs, giver, victim, added);
      case HIERARCHICAL_DRF -> {
        Side after = new Side(ours.with(added), taker, giver);
        Side before = new Side(theirs, giver, taker);
        Side left = new Side(theirs.without(victim::contains), giver, taker);
        yield after.weighted() < before.weighted() - ROUNDING
            && (after.weighted() <= left.weighted() + ROUNDING
                || (after.isWithinItsPart && !before.isWithinItsPart));
      }
    };
  }

  /** What a queue's branch holds, from where it parts from another queue's. */
  private final class Side {
    final String top;
    final double dominant;
    final boolean isWithinItsPart;

    Side(Scene holdings, String queue, String other) {
      List<String> apart = Protections.apart(scene, queue, other);
      top = apart.isEmpty() ? queue : apart.getLast();
      List<PodSpec> held =
          held(holdings, top, !apart.isEmpty()).stream()
              .filter(pod -> wantedMost(holdings.queueOf(pod)).equals(wantedMost(queue)))
              .toList();
      dominant =
          Rules.requested(held).stream()
              .filter(resource -> size(resource) > 0)
              .mapToDouble(resource -> Rules.total(held, resource) / (double) size(resource))
              .max()
              .orElse(0);
      isWithinItsPart =
          Rules.requested(held).stream()
              .filter(resource -> size(resource) > 0)
              .allMatch(
                  resource -> Rules.total(held, resource) <= partOf(top, resource) + ROUNDING);
    }

    double weighted() {
      return dominant / weight(top);
    }
  }

  /** What its weight gives it of its parent's part or capability, among the queues that ask. */
  private double partOf(String queue, String resource) {
    if (queue.equals(QueueSpec.ROOT)) {
      return size(resource);
    }
    int others =
        childrenOf(scene.parentOf(queue)).stream()
            .filter(other -> !other.equals(queue))
            .filter(other ->
                asking.keySet().stream().anyMatch(asker -> scene.lineage(asker).contains(other)))
            .mapToInt(this::weight)
            .sum();
    QueueSpec parent = scene.store().queues.get(scene.parentOf(queue));
    long limit =
        parent == null
            ? Long.MAX_VALUE
            : parent.capability().amounts().getOrDefault(resource, Long.MAX_VALUE);
    return Math.min(partOf(scene.parentOf(queue), resource), limit)
        * weight(queue)
        / (weight(queue) + others);
  }

  private String wantedMost(String queue) {
    return Collections.max(
        resources,
        Comparator.comparingDouble(
            each -> asked(queue, each) == 0 ? 0 : asked(queue, each) / (double) size(each)));
  }

  private boolean isWithin(Scene holdings, String queue, List<PodSpec> atStake) {
    List<String> named = named(queue, atStake);
    List<String> scarce = named.stream().filter(this::isScarce).toList();
    return !named.isEmpty()
        && (scarce.isEmpty() ? named : scarce)
            .stream().noneMatch(resource -> isBeyond(holdings, queue, resource));
  }

  private boolean hasTooMuchOfWhatIsWanted(
      Scene holdings, String queue, List<PodSpec> victim, List<PodSpec> added) {
    List<String> wanted =
        named(queue, victim).stream().filter(Rules.requested(added)::contains).toList();
    return wanted.isEmpty()
        || wanted.stream().anyMatch(resource -> isBeyond(holdings, queue, resource));
  }

  private boolean isBeyond(Scene holdings, String queue, String resource) {
    return Rules.total(held(holdings, queue, !isByWeight()), resource) - ROUNDING
        > (isByWeight() ? byWeight(queue, resource) : deserved(queue, resource));
  }

  private List<String> named(String queue, List<PodSpec> pods) {
    return Rules.requested(pods).stream()
        .filter(resource -> isByWeight() || names(queue, resource))
        .toList();
  }

  private boolean isByWeight() {
    return scene.store().policy.sharing() == Policy.Sharing.PROPORTION;
  }

  private static List<PodSpec> held(Scene holdings, String queue, boolean andBelow) {
    return holdings.chargedTo(queue).stream()
        .filter(pod -> !pod.terminating() && (andBelow || queue.equals(holdings.queueOf(pod))))
        .toList();
  }

  private boolean names(String queue, String resource) {
    QueueSpec spec = scene.store().queues.get(queue);
    return guarantees(resource).of(queue) > 0
        || (spec != null && spec.deserved().amounts().containsKey(resource));
  }

  boolean isScarce(String resource) {
    return asking.values().stream().mapToLong(pods -> Rules.total(pods, resource)).sum()
        > size(resource);
  }

  private double deserved(String queue, String resource) {
    QueueSpec spec = scene.store().queues.get(queue);
    long most = Math.min(size(resource), Limits.ceiling(scene, queue, resource));
    long deserved = spec == null ? 0 : Math.min(most, Rules.amount(spec.deserved(), resource));
    return Math.max(deserved, guarantees(resource).of(queue));
  }

  /** Divides the cluster among the root's children, then each part among theirs, and so on. */
  private double byWeight(String queue, String resource) {
    return weighed.computeIfAbsent(
        List.of(queue, resource),
        _ -> {
          double level = 0;
          for (String above : scene.lineage(queue).reversed()) {
            double part =
                above.equals(QueueSpec.ROOT)
                    ? Math.min(size(resource), Limits.ceiling(scene, above, resource))
                    : part(above, resource, level);
            level = levelThatFills(above, resource, part);
          }
          return Math.min(asked(queue, resource), level * weight(queue));
        });
  }

  private double levelThatFills(String queue, String resource, double part) {
    double low = 0;
    double high = part;
    for (int step = 0; step < HALVINGS; step++) {
      double level = (low + high) / 2;
      if (taken(queue, resource, level) <= part + ROUNDING / 100) {
        low = level;
      } else {
        high = level;
      }
    }
    return low;
  }

  /** What the queue gets when each unit of weight is worth so much. */
  private double part(String queue, String resource, double level) {
    double least = guarantees(resource).of(queue);
    if (guarantees(resource).isCapped(queue)) {
      least = Math.min(least, taken(queue, resource, Long.MAX_VALUE));
    }
    double most = Limits.ceiling(scene, queue, resource);
    return Math.max(least, Math.min(most, taken(queue, resource, level)));
  }

  private double taken(String queue, String resource, double level) {
    double taken = Math.min(asked(queue, resource), level * weight(queue));
    for (String child : childrenOf(queue)) {
      taken += part(child, resource, level);
    }
    return taken;
  }

  /** A queue that does not exist can still have pods. */
  private Set<String> childrenOf(String queue) {
    return children.computeIfAbsent(
        queue,
        _ ->
            Stream.concat(scene.store().queues.keySet().stream(), asking.keySet().stream())
                .filter(each -> !each.equals(QueueSpec.ROOT) && scene.parentOf(each).equals(queue))
                .collect(Collectors.toSet()));
  }

  private long asked(String queue, String resource) {
    return Rules.total(asking.getOrDefault(queue, List.of()), resource);
  }

  /** What there is to share: the cluster, less what other schedulers' pods hold. */
  private long size(String resource) {
    return Math.min(
        scene.size(resource), scene.free(resource) + scene.held(QueueSpec.ROOT, resource));
  }

  private Guarantees guarantees(String resource) {
    return guarantees.computeIfAbsent(resource, _ -> new Guarantees(scene, resource));
  }

  private int weight(String queue) {
    QueueSpec spec = scene.store().queues.get(queue);
    return spec == null ? 1 : spec.weight();
  }
}
