package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimSpec;
import io.merapi.api.Metadata;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.translate.Pods;
import io.merapi.translate.Timestamps;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * All that the pods of a claim need to know of it. Reservations come and go without changing this.
 *
 * @param owner the UID of what controls it, or empty
 * @param isPinned whether it keeps its devices whatever becomes of the pods that the engine knows
 * @param payer the UID of the pod that is charged for it, or null if none is bound
 */
record Standing(
    @Nullable ResourceClaimSpec spec,
    String owner,
    boolean isBeingDeleted,
    @Nullable AllocationResult allocation,
    boolean isPinned,
    @Nullable String payer) {
  /** The first to be bound pays, so that the charge stays in the queue that it was planned for. */
  private static final Comparator<Pod> BY_SENIORITY =
      Comparator.comparingLong(Timestamps::boundAt)
          .thenComparing(pod -> pod.getMetadata().getName());

  static Standing of(ResourceClaim claim, Collection<Pod> users, Predicate<Pod> isOurs) {
    Optional<Pod> payer = users.stream().filter(pod -> Pods.nodeOf(pod) != null).min(BY_SENIORITY);
    AllocationResult allocation = ClaimStatuses.allocationOf(claim);
    return new Standing(
        claim.getSpec(),
        Metadata.controller(claim).map(OwnerReference::getUid).orElse(""),
        claim.getMetadata().getDeletionTimestamp() != null,
        allocation,
        allocation != null
            && (!ClaimStatuses.hasFinalizer(claim)
                || ClaimStatuses.isReservedForOtherThanPods(claim)
                || (payer.isEmpty() && staysAllocated(claim, users, isOurs))),
        payer.map(pod -> pod.getMetadata().getUid()).orElse(null));
  }

  List<DeviceHolding> holdings() {
    return allocation == null
        ? List.of()
        : ClaimStatuses.takenBy(allocation).stream().map(ClaimStatuses::holdingOf).toList();
  }

  /**
   * With no pod bound, Merapi clears a claim that only its own pods wait for, and Kubernetes one
   * whose reservations have run out.
   */
  private static boolean staysAllocated(
      ResourceClaim claim, Collection<Pod> waiting, Predicate<Pod> isOurs) {
    return waiting.stream().anyMatch(isOurs)
        ? !waiting.stream().allMatch(isOurs)
        : ClaimStatuses.reservationsOf(claim).isEmpty();
  }
}
