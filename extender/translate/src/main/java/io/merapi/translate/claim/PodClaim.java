package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.PodResourceClaimStatus;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.merapi.api.schema.Absent;
import io.merapi.translate.Pods;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of a pod's ResourceClaims.
 *
 * @param name as the pod calls it
 * @param claim the object's name, or null while it has yet to be made from its template
 * @param isShared whether the pod names it itself, so that others can too
 */
public record PodClaim(
    String namespace,
    String name,
    @Nullable String claim,
    @Nullable String template,
    boolean isShared) {
  /** Each claim once. */
  public static List<PodClaim> of(Pod pod) {
    String namespace = pod.getMetadata().getNamespace();
    PodStatus status = pod.getStatus();
    List<PodResourceClaimStatus> made =
        Absent.asEmpty(status == null ? null : status.getResourceClaimStatuses());
    List<PodClaim> claims = new ArrayList<>();
    for (PodResourceClaim entry : Absent.asEmpty(pod.getSpec().getResourceClaims())) {
      String name = entry.getName();
      String named = entry.getResourceClaimName();
      String template = entry.getResourceClaimTemplateName();
      Optional<PodResourceClaimStatus> outcome =
          made.stream().filter(each -> name.equals(each.getName())).findFirst();
      // An outcome that names no claim says that none is needed.
      String own = outcome.map(PodResourceClaimStatus::getResourceClaimName).orElse(null);
      if (named != null && claims.stream().noneMatch(each -> named.equals(each.claim()))) {
        claims.add(new PodClaim(namespace, name, named, null, true));
      } else if (template != null && (outcome.isEmpty() || own != null)) {
        claims.add(new PodClaim(namespace, name, own, template, false));
      }
    }
    if (status != null && status.getExtendedResourceClaimStatus() != null) {
      String own = status.getExtendedResourceClaimStatus().getResourceClaimName();
      claims.add(new PodClaim(namespace, "extended resources", own, null, false));
    }
    return claims;
  }

  /** The {@code namespace/name} of each claim that the pod holds, or is going to need. */
  public static List<String> keysInUseBy(Pod pod) {
    List<PodClaim> claims = of(pod);
    return claims.isEmpty() || isDone(pod)
        ? List.of()
        : claims.stream().flatMap(claim -> claim.key().stream()).toList();
  }

  static String keyOf(HasMetadata object) {
    return object.getMetadata().getNamespace() + "/" + object.getMetadata().getName();
  }

  Optional<String> key() {
    return Optional.ofNullable(claim).map(it -> namespace + "/" + it);
  }

  Optional<String> templateKey() {
    return Optional.ofNullable(template).map(it -> namespace + "/" + it);
  }

  private static boolean isDone(Pod pod) {
    String phase = pod.getStatus() == null ? null : pod.getStatus().getPhase();
    return "Succeeded".equals(phase)
        || "Failed".equals(phase)
        || (Pods.nodeOf(pod) == null && pod.getMetadata().getDeletionTimestamp() != null);
  }
}
