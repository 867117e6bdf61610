package io.merapi.engine.world;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.ArrayList;
import java.util.List;

/** The promises that every world checks. The simulation's {@code Auditor} checks the others. */
final class Promises {
  private Promises() {}

  /** A bind over-commits nothing, and leaves its gang whole and as close as it asked to be. */
  static void checkBind(Scene scene, List<Decision.Placement> placements) {
    Store store = scene.store();
    Rules rules = new Rules(store);
    List<PodSpec> bound =
        placements.stream()
            .map(each ->
                Store.granted(
                    Store.runningOn(store.pods.get(each.pod().uid()), each.node()), each.grant()))
            .toList();
    GroupSpec group = scene.groupOf(bound.getFirst());
    assertThat(group).as("the PodGroup of %s", bound).isNotNull();
    assertThat(Limits.breach(scene, group.queue(), bound))
        .as("the limit that binding %s passes", placements)
        .isNull();
    assertThat(Guarantees.breach(scene, group.queue(), bound))
        .as("the guarantee that binding %s takes", placements)
        .isNull();
    List<PodSpec> placed = new ArrayList<>(scene.placed());
    for (PodSpec pod : bound) {
      NodeSpec node = store.nodes.get(pod.node());
      assertThat(node != null && rules.hasRoom(pod, node, placed))
          .as("there is room for %s", pod)
          .isTrue();
      assertThat(rules.isWelcome(pod, node, placed)).as("no anti-affinity bars %s", pod).isTrue();
      placed.add(pod);
      CardRules.check(pod, node, placed);
    }
    List<PodSpec> members = Rules.join(scene.standing(group), bound);
    assertThat(Rules.areEnough(group, members)).as("%s is whole", group).isTrue();
    assertThat(bound)
        .as("the pods whose subgroups must be whole")
        .allMatch(pod -> Partitions.isWhole(group, pod, members));
    assertThat(rules.areCloseEnough(group, scene.standing(group), bound))
        .as("%s is close enough", group)
        .isTrue();
  }

  static void checkEveryWaitHasAReason(Store store) {
    assertThat(store.pods.values())
        .filteredOn(pod -> pod.needsNode() && pod.membership() != null)
        .extracting(pod -> pod.ref().uid())
        .as("the waiting pods, which must each have a reason")
        .isSubsetOf(store.podReasons.keySet());
  }
}
