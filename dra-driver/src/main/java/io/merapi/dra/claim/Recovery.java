package io.merapi.dra.claim;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.merapi.api.schema.Absent;
import io.merapi.gpu.node.ClaimedCards;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.kubelet.RefusedException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Brings the checkpoint in line with the node's pods, where the kubelet will not. */
public final class Recovery {
  // Time for the kubelet to end a pod that was deleted by force, and to say so itself.
  private static final Duration GRACE = Duration.ofMinutes(2);

  private final Claims claims;
  private final ClaimServer server;
  private final Map<String, Instant> unusedSince = new HashMap<>();

  public Recovery(Claims claims, ClaimServer server) {
    this.claims = claims;
    this.server = server;
  }

  /**
   * Takes back the claims whose records are damaged or missing. A pod that has not started may have
   * been prepared too, and the kubelet would not ask again. It throws if the API server is down.
   */
  public void restore(List<Pod> livePods, NodeSurvey survey) {
    for (Pod pod :
        livePods.stream().sorted(Comparator.comparing(Recovery::hasStarted).reversed()).toList()) {
      for (String key : ClaimedCards.claimsOf(pod).toList()) {
        if (claims.all().stream().noneMatch(known -> known.key().equals(key))) {
          server
              .read(pod.getMetadata().getNamespace(), key.substring(key.indexOf('/') + 1))
              .ifPresent(claim -> restore(claim, hasStarted(pod), survey));
        }
      }
    }
  }

  private void restore(ResourceClaim claim, boolean runs, NodeSurvey survey) {
    try {
      claims.restore(ClaimReading.of(claim, survey.node().getMetadata().getName()), runs, survey);
    } catch (RefusedException _) {
      // It is another driver's, or the kubelet will hear why when it asks.
    }
  }

  /** Releases the claims that the kubelet has forgotten, once the API server agrees. */
  public void sweep(List<Pod> livePods, String node, Instant now) {
    Set<String> named =
        livePods.stream().flatMap(ClaimedCards::claimsOf).collect(Collectors.toSet());
    List<Claim> unused =
        claims.all().stream().filter(claim -> !named.contains(claim.key())).toList();
    unusedSince.keySet().retainAll(unused.stream().map(Claim::uid).toList());
    for (Claim claim : unused) {
      if (unusedSince.computeIfAbsent(claim.uid(), _ -> now).plus(GRACE).isBefore(now)) {
        if (stillStands(claim, node)) {
          unusedSince.put(claim.uid(), now);
        } else {
          claims.release(claim.uid());
        }
      }
    }
  }

  private boolean stillStands(Claim claim, String node) {
    Optional<ResourceClaim> stored = server.read(claim.namespace(), claim.name());
    try {
      return stored.filter(found -> ClaimReading.of(found, node).equals(claim)).isPresent();
    } catch (RefusedException _) {
      return false;
    }
  }

  private static boolean hasStarted(Pod pod) {
    return Stream.ofNullable(pod.getStatus())
        .flatMap(
            status -> Stream.of(status.getInitContainerStatuses(), status.getContainerStatuses()))
        .flatMap(statuses -> Absent.asEmpty(statuses).stream())
        .anyMatch(container -> container.getContainerID() != null);
  }
}
