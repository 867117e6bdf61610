package io.merapi.server.claim;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.merapi.kube.Watch;
import io.merapi.translate.claim.ClaimStatuses;
import io.merapi.translate.claim.PodClaim;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a planned pod back until the devices that others have left on its node are deallocated. The
 * engine counts them as free when their pods end, but kube-scheduler would refuse the node until
 * the claims say so too, and a gang that others were evicted for would lose its room.
 */
final class Drains {
  private final Interests interests;
  private final Function<String, Optional<ResourceClaim>> claims;
  private final InstantSource clock;
  private final Duration patience;
  private final Map<String, Set<String>> claimsByNode = new ConcurrentHashMap<>();
  private final Map<String, Wait> waits = new ConcurrentHashMap<>();

  private record Wait(String node, Instant until) {}

  Drains(
      Interests interests,
      Function<String, Optional<ResourceClaim>> claims,
      InstantSource clock,
      Duration patience) {
    this.interests = interests;
    this.claims = claims;
    this.clock = clock;
    this.patience = patience;
  }

  void describe(@Nullable ResourceClaim before, @Nullable ResourceClaim after) {
    String key = Watch.key(Objects.requireNonNullElse(after, before));
    Optional<String> from = Optional.ofNullable(before).flatMap(ClaimStatuses::onlyNodeOf);
    Optional<String> to = Optional.ofNullable(after).flatMap(ClaimStatuses::onlyNodeOf);
    if (!from.equals(to)) {
      from.ifPresent(node ->
          claimsByNode.computeIfPresent(
              node, (_, all) -> all.remove(key) && all.isEmpty() ? null : all));
      to.ifPresent(
          node -> claimsByNode.computeIfAbsent(node, _ -> ConcurrentHashMap.newKeySet()).add(key));
    }
  }

  void begin(String uid, String node) {
    waits.put(uid, new Wait(node, clock.instant().plus(patience)));
  }

  void end(String uid) {
    waits.remove(uid);
  }

  /** Once false, it stays so until the pod's next plan. */
  boolean holds(Pod pod) {
    String uid = pod.getMetadata().getUid();
    Wait wait = waits.get(uid);
    if (wait == null) {
      return false;
    }
    boolean isHeld =
        clock.instant().isBefore(wait.until())
            && Stream.concat(
                    claimsByNode.getOrDefault(wait.node(), Set.of()).stream(),
                    PodClaim.keysInUseBy(pod).stream())
                .flatMap(key -> claims.apply(key).stream())
                .anyMatch(interests::isAboutToBeFreed);
    if (!isHeld) {
      waits.remove(uid, wait);
    }
    return isHeld;
  }
}
