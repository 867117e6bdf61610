package io.merapi.engine.cluster;

import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.PodSpec;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the devices that planned pods are counted on in step with what kube-scheduler really
 * allocates, which it does some time between their nomination and their binding.
 */
final class Forecasts {
  private Forecasts() {}

  /** The spot of a pod that is being described anew, with all that is now known of its claims. */
  static Spot settle(Spot target, PodSpec spec) {
    Pod pod = target.pod();
    List<ClaimWish.Claim> claims = spec.shape().claims().claims();
    if (claims.isEmpty() && target.grant().claims().isEmpty()) {
      return target;
    }
    Grant before = target.node().equals(pod.node()) ? pod.grant() : Grant.NONE;
    List<Allocation> settled = new ArrayList<>();
    for (int index = 0; index < claims.size(); index++) {
      Allocation expected = before.claim(index);
      Allocation told = spec.grant().claim(index);
      // Devices out of its node's reach will be cleared, as the barrier lets no pod pass with them.
      if (told.isForecast()
          || (spec.needsNode() && !target.node().devices().reach(told.holdings()))) {
        settled.add(new Allocation(expected.holdings(), expected.charge(), true));
      } else if (claims.get(index).sharedAs() != null && expected.charge().equals(Resources.NONE)) {
        settled.add(new Allocation(told.holdings(), Resources.NONE, false));
      } else {
        settled.add(told);
      }
    }
    return new Spot(pod, target.node(), target.grant().with(settled));
  }

  /** Makes the node's forecasts again, if any can no longer come true. */
  static void review(Cluster cluster, Node node) {
    if (node.devices().isEmpty()) {
      return;
    }
    List<Spot> open =
        Spot.of(
            node.pods().stream()
                .filter(pod -> pod.spec().needsNode() && pod.grant().hasAForecast())
                .toList());
    if (open.stream().allMatch(spot -> node.devices().bear(spot.grant().claims()))) {
      return;
    }
    open.forEach(spot -> cluster.relocate(spot.pod(), null));
    // Those that no longer fit come last, and so spoil no forecast but their own.
    List<Spot> lost = new ArrayList<>();
    for (Spot spot : open) {
      if (node.devices().fit(spot.pod().claimWish())) {
        cluster.relocate(spot.pod(), spot.withFreshForecast());
      } else {
        lost.add(spot);
      }
    }
    lost.forEach(spot -> cluster.relocate(spot.pod(), spot));
    cluster.changes().freedNodes().add(node);
  }
}
