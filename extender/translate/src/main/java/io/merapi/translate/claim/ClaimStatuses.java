package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceRequestAllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimConsumerReference;
import io.merapi.api.Metadata;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.NodeRules;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what has become of a ResourceClaim. */
public final class ClaimStatuses {
  /** kube-scheduler puts it on what it allocates. Kubernetes frees no claim that lacks it. */
  public static final String FINALIZER = "resource.kubernetes.io/delete-protection";

  private ClaimStatuses() {}

  public static @Nullable AllocationResult allocationOf(ResourceClaim claim) {
    return claim.getStatus() == null ? null : claim.getStatus().getAllocation();
  }

  public static List<ResourceClaimConsumerReference> reservationsOf(ResourceClaim claim) {
    return Absent.asEmpty(claim.getStatus() == null ? null : claim.getStatus().getReservedFor());
  }

  public static boolean hasFinalizer(ResourceClaim claim) {
    return Absent.asEmpty(claim.getMetadata().getFinalizers()).contains(FINALIZER);
  }

  /** Whether a pod on this node can use the allocation. */
  public static boolean serves(AllocationResult allocation, Node node) {
    NodeSpec labelled =
        new NodeSpec(
            node.getMetadata().getName(), Metadata.labels(node), List.of(), Resources.NONE);
    return NodeRules.selectedBy(allocation.getNodeSelector(), "").objection(labelled) == null;
  }

  /** The node that the claim is allocated on, if its devices are those of a single node. */
  public static Optional<String> onlyNodeOf(ResourceClaim claim) {
    return Optional.ofNullable(allocationOf(claim)).map(AllocationResult::getNodeSelector).stream()
        .flatMap(selector -> Absent.asEmpty(selector.getNodeSelectorTerms()).stream())
        .flatMap(term -> Absent.asEmpty(term.getMatchFields()).stream())
        .filter(field -> "In".equals(field.getOperator()))
        .flatMap(field -> Absent.asEmpty(field.getValues()).stream())
        .findFirst();
  }

  public static boolean isReservedForOtherThanPods(ResourceClaim claim) {
    return reservationsOf(claim).stream()
        .anyMatch(reservation -> !"pods".equals(reservation.getResource()));
  }

  /** Administrators' access takes nothing, and is left out. */
  static List<DeviceRequestAllocationResult> takenBy(AllocationResult allocation) {
    return Absent.asEmpty(
            allocation.getDevices() == null ? null : allocation.getDevices().getResults())
        .stream()
        .filter(result -> !Boolean.TRUE.equals(result.getAdminAccess()))
        .toList();
  }

  static DeviceHolding holdingOf(DeviceRequestAllocationResult result) {
    return new DeviceHolding(
        Slice.idOf(result.getDriver(), result.getPool(), result.getDevice()),
        result.getShareID() == null ? null : Capacities.amountsOf(result.getConsumedCapacity()));
  }
}
