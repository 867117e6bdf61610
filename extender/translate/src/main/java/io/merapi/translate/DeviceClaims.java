package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.merapi.api.schema.Absent;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Which ResourceClaims exist. kube-scheduler holds back a pod that lacks one and says nothing, so a
 * plan for that pod would only keep room idle. What a claim asks for is left to kube-scheduler.
 */
final class DeviceClaims {
  private final Set<Storage.ClaimRef> existing = new HashSet<>();
  private boolean followed = true;

  /** The claims that the pod names itself, as opposed to those made from templates. */
  static List<Storage.ClaimRef> namedBy(Pod pod) {
    return Absent.asEmpty(pod.getSpec().getResourceClaims()).stream()
        .map(PodResourceClaim::getResourceClaimName)
        .filter(Objects::nonNull)
        .map(name -> new Storage.ClaimRef(pod.getMetadata().getNamespace(), name))
        .toList();
  }

  void describe(Storage.ClaimRef claim, boolean exists) {
    if (exists) {
      existing.add(claim);
    } else {
      existing.remove(claim);
    }
  }

  void assumeAllExist() {
    followed = false;
  }

  /** Why the pod can start nowhere yet, as words that follow its name. */
  Optional<String> obstacleOf(Pod pod) {
    return namedBy(pod).stream()
        .filter(claim -> followed && !existing.contains(claim))
        .map(claim -> "needs ResourceClaim %s, which does not exist".formatted(claim.name()))
        .findFirst()
        .or(() ->
            Absent.asEmpty(pod.getSpec().getResourceClaims()).stream()
                .filter(
                    claim -> claim.getResourceClaimTemplateName() != null && !isMade(claim, pod))
                .map(claim ->
                    "has no claim yet from ResourceClaimTemplate %s; check that it exists"
                        .formatted(claim.getResourceClaimTemplateName()))
                .findFirst());
  }

  private static boolean isMade(PodResourceClaim claim, Pod pod) {
    return pod.getStatus() != null
        && Absent.asEmpty(pod.getStatus().getResourceClaimStatuses()).stream()
            .anyMatch(status -> Objects.equals(status.getName(), claim.getName()));
  }
}
