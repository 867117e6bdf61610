package io.merapi.engine.world;

import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Tries every choice of a gang's waiting members on every node. */
public final class BruteForce {
  private final Scene scene;
  private final GroupSpec group;
  private final Rules rules;
  private final List<PodSpec> placed;
  private final List<PodSpec> standing;
  private final Map<String, String> kinds = new HashMap<>();
  private final Set<List<String>> tried = new HashSet<>();
  private Predicate<List<PodSpec>> condition = _ -> true;
  private Predicate<NodeSpec> usable = _ -> true;
  private List<PodSpec> obstacles = List.of();

  public BruteForce(Scene scene, GroupSpec group) {
    this.scene = scene;
    this.group = group;
    this.rules = new Rules(scene.store());
    this.placed = scene.placed();
    this.standing = scene.standing(group);
  }

  /** Whether the manual promises that the engine finds any placement that these pods have. */
  public static boolean isEngineComplete(List<PodSpec> waiting) {
    return waiting.stream().map(pod -> List.of(pod.shape(), pod.labels())).distinct().count() == 1
        || (waiting.size() <= 6 && waiting.stream().noneMatch(Rules::mindsOtherPods));
  }

  /** Takes only placements that pass this test. */
  public BruteForce where(Predicate<List<PodSpec>> test) {
    condition = condition.and(test);
    return this;
  }

  public BruteForce on(Predicate<NodeSpec> nodes) {
    usable = nodes;
    return this;
  }

  /** Keeps clear of these pods, which take room on their nodes and are charged to nobody. */
  public BruteForce around(List<PodSpec> pods) {
    obstacles = pods;
    return this;
  }

  /**
   * Pods that make up the minimum, or one surplus member or subgroup of a whole gang. Empty if none
   * can.
   */
  public List<PodSpec> find() {
    List<PodSpec> waiting = scene.waiting(group);
    waiting.forEach(pod -> kinds.put(pod.ref().uid(), firstLike(pod, waiting).ref().uid()));
    return extend(waiting, List.of());
  }

  private List<PodSpec> extend(List<PodSpec> left, List<PodSpec> chosen) {
    List<PodSpec> members = Rules.join(standing, chosen);
    if (!chosen.isEmpty()
        && Rules.areEnough(group, members)
        && chosen.stream().allMatch(pod -> Partitions.isWhole(group, pod, members))) {
      return Guarantees.breach(scene, group.queue(), chosen) == null && condition.test(chosen)
          ? chosen
          : List.of();
    }
    if (left.isEmpty() || !Rules.areEnough(group, Rules.join(members, left))) {
      return List.of();
    }
    // Affinity and spread hold in the order of placing, so each pod that has them may come next.
    boolean orderMatters = left.stream().anyMatch(Rules::needsOtherPods);
    for (PodSpec next : orderMatters ? distinct(left) : left.subList(0, 1)) {
      List<PodSpec> found = place(next, left, chosen);
      if (!found.isEmpty()) {
        return found;
      }
    }
    return orderMatters
        ? List.of()
        : extend(left.stream().filter(pod -> !areAlike(pod, left.getFirst())).toList(), chosen);
  }

  private List<PodSpec> place(PodSpec pod, List<PodSpec> left, List<PodSpec> chosen) {
    List<PodSpec> rest = left.stream().filter(other -> other != pod).toList();
    List<PodSpec> others = Rules.join(placed, chosen);
    for (NodeSpec node : scene.store().nodes.values()) {
      List<PodSpec> more = Rules.join(chosen, List.of(Store.runningOn(pod, node.name())));
      if (usable.test(node)
          && rules.fits(pod, node, others)
          && (obstacles.isEmpty() || rules.hasRoom(pod, node, Rules.join(others, obstacles)))
          && rules.areCloseEnough(group, standing, more)
          && tried.add(fingerprint(more, rest))
          && Limits.breach(scene, group.queue(), more) == null) {
        List<PodSpec> found = extend(rest, more);
        if (!found.isEmpty()) {
          return found;
        }
      }
    }
    return List.of();
  }

  /** Equal for states that differ only in which of several like pods went where, and when. */
  private List<String> fingerprint(List<PodSpec> chosen, List<PodSpec> left) {
    return Rules.join(chosen, left).stream()
        .map(pod -> kinds.get(pod.ref().uid()) + "@" + pod.node())
        .sorted()
        .toList();
  }

  private static List<PodSpec> distinct(List<PodSpec> pods) {
    return pods.stream().filter(pod -> firstLike(pod, pods) == pod).toList();
  }

  private static PodSpec firstLike(PodSpec pod, List<PodSpec> pods) {
    return pods.stream().filter(other -> areAlike(pod, other)).findFirst().orElseThrow();
  }

  private static boolean areAlike(PodSpec one, PodSpec other) {
    return one.shape().equals(other.shape())
        && one.labels().equals(other.labels())
        && one.membership().role().equals(other.membership().role());
  }
}
