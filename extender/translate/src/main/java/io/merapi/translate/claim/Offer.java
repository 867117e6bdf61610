package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.NodeSelector;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.translate.NodeRules;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Devices of one slice that the same nodes reach. Each offer is equal only to itself. */
final class Offer {
  /** That of kube-scheduler, which from Kubernetes 1.35 on goes by names. */
  static final Comparator<Offer> ORDER =
      Comparator.comparing((Offer offer) -> offer.place.needsAttaching())
          .thenComparing(offer -> offer.place.pool())
          .thenComparing(offer -> offer.place.slice())
          .thenComparingInt(offer -> offer.place.index());

  /** Where it stands among all offers. */
  record Place(boolean needsAttaching, String pool, String slice, int index) {}

  private final Place place;
  private final @Nullable String node;
  private final NodeRule reach;
  private final List<DeviceSpec> devices;

  /** For the named node, or with no name for all that the selector admits. */
  Offer(
      Place place,
      @Nullable String node,
      @Nullable NodeSelector selector,
      List<DeviceSpec> devices) {
    this.place = place;
    this.node = node == null || node.isEmpty() ? null : node;
    this.reach = NodeRules.selectedBy(selector, "no access");
    this.devices = devices;
  }

  /** The one node that has it, or null if several may. */
  @Nullable String node() {
    return node;
  }

  List<DeviceSpec> devices() {
    return devices;
  }

  boolean reaches(NodeSpec spec) {
    return node == null ? reach.objection(spec) == null : node.equals(spec.name());
  }
}
