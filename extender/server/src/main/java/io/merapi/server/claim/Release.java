package io.merapi.server.claim;

import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimConsumerReference;
import java.util.List;

/**
 * What is to be taken off a claim.
 *
 * @param reservations those of our pods that are not going to use it
 * @param isUnneeded whether nobody is left, so that its allocation and finalizer go too
 */
record Release(List<ResourceClaimConsumerReference> reservations, boolean isUnneeded) {
  boolean isEmpty() {
    return reservations.isEmpty() && !isUnneeded;
  }
}
