package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.merapi.engine.spec.DeviceHolding;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The ResourceClaims, the pods that use each, and which of those pods to describe again. */
final class Ledger {
  private final Inventory inventory;
  private final Predicate<Pod> isOurs;
  private final Map<String, ResourceClaim> claims = new HashMap<>();
  private final Map<String, Standing> standings = new HashMap<>();
  private final Map<String, Pod> pods = new HashMap<>();
  private final Map<String, Map<String, Pod>> usersByClaim = new HashMap<>();
  private final Set<String> stalePods = new LinkedHashSet<>();

  Ledger(Inventory inventory, Predicate<Pod> isOurs) {
    this.inventory = inventory;
    this.isOurs = isOurs;
  }

  @Nullable Standing standingOf(PodClaim claim) {
    return claim.key().map(standings::get).orElse(null);
  }

  void describe(ResourceClaim claim, boolean exists) {
    String key = PodClaim.keyOf(claim);
    claims.compute(key, (_, _) -> exists ? claim : null);
    review(key);
  }

  /** The pod itself is not marked, as its caller is about to describe it. */
  void describe(Pod pod, boolean exists) {
    String uid = pod.getMetadata().getUid();
    boolean matters = exists && !PodClaim.of(pod).isEmpty();
    Pod before = matters ? pods.put(uid, pod) : pods.remove(uid);
    Set<String> touched = new LinkedHashSet<>();
    for (String key : before == null ? List.<String>of() : PodClaim.keysInUseBy(before)) {
      usersByClaim.computeIfPresent(
          key, (_, users) -> users.remove(uid) != null && users.isEmpty() ? null : users);
      touched.add(key);
    }
    for (String key : matters ? PodClaim.keysInUseBy(pod) : List.<String>of()) {
      usersByClaim.computeIfAbsent(key, _ -> new LinkedHashMap<>()).put(uid, pod);
      touched.add(key);
    }
    touched.forEach(this::review);
    stalePods.remove(uid);
  }

  void markStale(Predicate<Pod> affected) {
    pods.values().stream()
        .filter(affected)
        .forEach(pod -> stalePods.add(pod.getMetadata().getUid()));
  }

  List<Pod> takeStalePods() {
    List<Pod> stale = stalePods.stream().map(pods::get).filter(Objects::nonNull).toList();
    stalePods.clear();
    return stale;
  }

  private void review(String key) {
    ResourceClaim claim = claims.get(key);
    Map<String, Pod> users = usersByClaim.getOrDefault(key, Map.of());
    Standing before = standings.get(key);
    Standing after =
        standings.compute(
            key, (_, _) -> claim == null ? null : Standing.of(claim, users.values(), isOurs));
    if (!Objects.equals(before, after)) {
      stalePods.addAll(users.keySet());
      inventory.repin(pinnedBy(before), pinnedBy(after));
    }
  }

  private static List<DeviceHolding> pinnedBy(@Nullable Standing standing) {
    return standing != null && standing.isPinned() ? standing.holdings() : List.of();
  }
}
