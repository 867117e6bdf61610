package io.merapi.server.claim;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.translate.claim.ClaimStatuses;
import io.merapi.translate.claim.PodClaim;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Clears claims one at a time, and checks them before a bind.
 *
 * <p>kube-scheduler trusts its own copy of a claim, which may be from before we cleared it, and a
 * pod that is bound without its devices never starts. So a bind call first stops all new releases,
 * and then reads the claim. A release that was under way has either landed, or is for the version
 * read.
 */
final class Sweeper {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

  private final ClaimApi api;
  private final Interests interests;

  Sweeper(ClaimApi api, Interests interests) {
    this.api = api;
    this.interests = interests;
  }

  /**
   * Takes one step towards a claim that holds nothing in vain.
   *
   * @param mayUnreserve whether kube-scheduler has had time to take its reservations back
   * @return false if the claim must be looked at again once it has
   */
  boolean sweep(ResourceClaim claim, boolean mayUnreserve) {
    boolean isAllocated = ClaimStatuses.allocationOf(claim) != null;
    if (!isAllocated) {
      interests.noteUnallocated(Watch.key(claim));
    }
    Release release = interests.releaseOf(claim);
    if (!release.reservations().isEmpty() && !mayUnreserve) {
      return false;
    }
    // Our watch of pods may be behind.
    if (release.isEmpty() || isAnyBound(claim, release) || !interests.commit(claim, release)) {
      return true;
    }
    if (isAllocated) {
      api.release(claim, release);
      LOG.info(
          "Cleared {} of ResourceClaim {}, as no plan needs it",
          release.isUnneeded() ? "the allocation" : "a reservation",
          Watch.key(claim));
    } else {
      api.removeFinalizer(claim);
    }
    return true;
  }

  /** Runs a bind call while the pod has its claims. Returns why it is not bound, or nothing. */
  Optional<String> whileHeld(Pod pod, Supplier<Optional<String>> bind) {
    interests.beginBind(pod);
    try {
      return PodClaim.keysInUseBy(pod).stream()
          .flatMap(key -> findLoss(key, pod).stream())
          .findFirst()
          .or(bind);
    } finally {
      interests.endBind(pod);
    }
  }

  private boolean isAnyBound(ResourceClaim claim, Release release) {
    return release.reservations().stream()
        .anyMatch(each -> api.isBound(claim.getMetadata().getNamespace(), each.getName()));
  }

  private Optional<String> findLoss(String key, Pod pod) {
    try {
      boolean isHeld =
          api.read(key).filter(claim -> !interests.isBeingReleased(claim)).stream()
              .flatMap(claim -> ClaimStatuses.reservationsOf(claim).stream())
              .anyMatch(each -> pod.getMetadata().getUid().equals(each.getUid()));
      return isHeld
          ? Optional.empty()
          : Optional.of("ResourceClaim %s is no longer reserved for the pod".formatted(key));
    } catch (KubernetesClientException failure) {
      return Optional.of(
          "ResourceClaim %s cannot be read: %s".formatted(key, Failures.describe(failure)));
    }
  }
}
