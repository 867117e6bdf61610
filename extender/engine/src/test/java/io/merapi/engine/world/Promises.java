package io.merapi.engine.world;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.QueueSpec;
import java.util.ArrayList;
import java.util.List;

/** Checks the engine's promises against what the API server holds. */
final class Promises {
  private final Store store;
  private final Rules rules;

  Promises(Store store) {
    this.store = store;
    this.rules = new Rules(store);
  }

  /** A bind over-commits nothing, and leaves its gang whole and as close as it asked to be. */
  void checkBind(List<PodSpec> bound, List<PodSpec> underWay) {
    GroupSpec group = store.groups.get(Store.groupOf(bound.getFirst()));
    assertThat(group).as("the PodGroup of %s", bound).isNotNull();
    List<PodSpec> placed = new ArrayList<>(Rules.join(store.podsHoldingRoom(), underWay));
    assertThat(rules.areWithinLimits(group, bound, placed))
        .as("%s is within its limits", group)
        .isTrue();
    for (PodSpec pod : bound) {
      NodeSpec node = store.nodes.get(pod.node());
      assertThat(node != null && rules.hasRoom(pod, node, placed))
          .as("there is room for %s", pod)
          .isTrue();
      assertThat(rules.isWelcome(pod, node, placed)).as("no anti-affinity bars %s", pod).isTrue();
      placed.add(pod);
    }
    List<PodSpec> members =
        Rules.standing(
            group.ref().name(), Rules.join(store.pods.values(), Rules.join(underWay, bound)));
    assertThat(Rules.areEnough(group, members)).as("%s is whole", group).isTrue();
    assertThat(rules.areCloseEnough(group, members)).as("%s is close enough", group).isTrue();
  }

  void checkEveryWaitHasAReason() {
    assertThat(store.pods.values())
        .filteredOn(pod -> pod.needsNode() && pod.membership() != null)
        .allSatisfy(pod -> assertThat(store.podReasons).containsKey(pod.ref().uid()));
  }

  /** Tries every choice of members on every node, for the gangs whose search is to be complete. */
  void checkNoGangCouldStart() {
    store.groups.forEach((name, group) -> {
      QueueSpec queue = store.queues.get(group.queue());
      List<PodSpec> waiting =
          store.membersOf(name).stream()
              .filter(pod -> pod.needsNode() && pod.membership().obstacle() == null)
              .toList();
      if (queue != null
          && queue.obstacle() == null
          && group.minResources().amounts().isEmpty()
          && isSearchComplete(waiting)) {
        assertThat(findPlacement(group, waiting, List.of()))
            .as("a placement that was missed for %s", group)
            .isEmpty();
      }
    });
  }

  private static boolean isSearchComplete(List<PodSpec> waiting) {
    return waiting.stream().map(PodSpec::shape).distinct().count() == 1
        || (waiting.size() <= 6 && waiting.stream().allMatch(pod -> pod.labels().isEmpty()));
  }

  private List<PodSpec> findPlacement(GroupSpec group, List<PodSpec> left, List<PodSpec> chosen) {
    List<PodSpec> members =
        Rules.join(Rules.standing(group.ref().name(), store.pods.values()), chosen);
    if (!Rules.areEnough(group, Rules.join(members, left))
        || !rules.areWithinLimits(group, chosen, store.podsHoldingRoom())
        || !rules.areCloseEnough(group, members)) {
      return List.of();
    }
    if (left.isEmpty() || (!chosen.isEmpty() && Rules.areEnough(group, members))) {
      return chosen;
    }
    List<PodSpec> rest = left.subList(1, left.size());
    List<PodSpec> placed = Rules.join(store.podsHoldingRoom(), chosen);
    for (NodeSpec node : store.nodes.values()) {
      if (rules.fits(left.getFirst(), node, placed)) {
        List<PodSpec> found =
            findPlacement(
                group,
                rest,
                Rules.join(chosen, List.of(Store.runningOn(left.getFirst(), node.name()))));
        if (!found.isEmpty()) {
          return found;
        }
      }
    }
    return findPlacement(group, rest, chosen);
  }
}
