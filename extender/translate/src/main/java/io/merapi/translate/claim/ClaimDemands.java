package io.merapi.translate.claim;

import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.Marks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's claims mean to the engine.
 *
 * @param allocations one for each claim of the wish, or none if no claim is allocated
 * @param charge to add to its request
 * @param obstacle why it can start nowhere yet, as words that follow its name, or null
 */
public record ClaimDemands(
    ClaimWish wish,
    List<Allocation> allocations,
    Resources charge,
    List<NodeRule> nodeRules,
    @Nullable String obstacle) {
  static final ClaimDemands NONE =
      new ClaimDemands(ClaimWish.NONE, List.of(), Resources.NONE, List.of(), null);

  /** The selectors that are left to kube-scheduler. */
  public List<String> doubts() {
    return wish.claims().stream()
        .flatMap(ClaimSpecs::rulesOf)
        .flatMap(rule -> rule.selectors().stream())
        .distinct()
        .flatMap(selector ->
            selector.doubt().stream()
                .map(cause ->
                    "the selector %s is left to kube-scheduler, as Merapi cannot evaluate it: %s"
                        .formatted(Marks.quote(selector.expression()), cause)))
        .toList();
  }
}
