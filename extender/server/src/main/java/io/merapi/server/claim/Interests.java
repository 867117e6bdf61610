package io.merapi.server.claim;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaimConsumerReference;
import io.merapi.kube.Watch;
import io.merapi.translate.Pods;
import io.merapi.translate.claim.ClaimStatuses;
import io.merapi.translate.claim.PodClaim;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Who needs each claim. The watches, the engine and the bind calls all tell it, from their threads.
 */
final class Interests {
  private final Predicate<Pod> isOurs;
  private final Function<String, Optional<Node>> nodes;
  private final Consumer<String> changed;
  private final Map<String, User> users = new HashMap<>();
  private final Map<String, Set<User>> usersByClaim = new HashMap<>();
  private final Map<String, Integer> bindCalls = new HashMap<>();

  /** They stay ours to clear when their pods are deleted before they are bound. */
  private final Set<String> plannedClaims = new HashSet<>();

  /** Those seen unallocated since a plan for them last fell, so that no allocation is left over. */
  private final Set<String> cleanClaims = new HashSet<>();

  private final Map<String, String> releasedVersions = new HashMap<>();

  /** A pod that has claims, and has not ended. */
  private static final class User {
    Pod pod;
    List<String> claims = List.of();
    @Nullable String plannedNode;

    User(Pod pod) {
      this.pod = pod;
    }

    String uid() {
      return pod.getMetadata().getUid();
    }
  }

  /** Names to {@code changed} each claim that may have become unneeded. */
  Interests(
      Predicate<Pod> isOurs, Function<String, Optional<Node>> nodes, Consumer<String> changed) {
    this.isOurs = isOurs;
    this.nodes = nodes;
    this.changed = changed;
  }

  synchronized void describe(Pod pod, boolean exists) {
    String uid = pod.getMetadata().getUid();
    List<String> claims = exists ? PodClaim.keysInUseBy(pod) : List.of();
    User user =
        claims.isEmpty() ? users.remove(uid) : users.computeIfAbsent(uid, _ -> new User(pod));
    if (user == null) {
      return;
    }
    user.pod = pod;
    if (!claims.equals(user.claims)) {
      for (String claim : user.claims) {
        usersByClaim.computeIfPresent(
            claim, (_, all) -> all.remove(user) && all.isEmpty() ? null : all);
      }
      claims.forEach(claim -> usersByClaim.computeIfAbsent(claim, _ -> new HashSet<>()).add(user));
      user.claims.forEach(changed);
      claims.forEach(changed);
      user.claims = claims;
    }
    if (Pods.nodeOf(pod) != null) {
      // From here on Kubernetes frees them itself.
      claims.forEach(plannedClaims::remove);
    }
  }

  /**
   * Notes the node that a pod is planned for; with none, that its plan was dropped. Returns whether
   * the pod has claims.
   */
  synchronized boolean plan(String uid, @Nullable String node) {
    User user = users.get(uid);
    if (user != null) {
      user.plannedNode = node;
      plannedClaims.addAll(user.claims);
      if (node == null) {
        user.claims.forEach(cleanClaims::remove);
      }
      user.claims.forEach(changed);
    }
    return user != null;
  }

  synchronized void noteUnallocated(String key) {
    cleanClaims.add(key);
  }

  synchronized void forgetClaim(String key) {
    cleanClaims.remove(key);
    plannedClaims.remove(key);
    releasedVersions.remove(key);
  }

  /** Until it ends, nothing more is released that the pod has. */
  synchronized void beginBind(Pod pod) {
    bindCalls.merge(pod.getMetadata().getUid(), 1, Integer::sum);
  }

  synchronized void endBind(Pod pod) {
    bindCalls.computeIfPresent(
        pod.getMetadata().getUid(), (_, count) -> count == 1 ? null : count - 1);
    PodClaim.keysInUseBy(pod).forEach(changed);
  }

  synchronized Release releaseOf(ResourceClaim claim) {
    String key = Watch.key(claim);
    Set<User> all = usersByClaim.getOrDefault(key, Set.of());
    Set<String> idle =
        all.stream().filter(user -> !needs(user, claim)).map(User::uid).collect(Collectors.toSet());
    List<ResourceClaimConsumerReference> reservations = ClaimStatuses.reservationsOf(claim);
    List<ResourceClaimConsumerReference> stale =
        reservations.stream().filter(each -> idle.contains(each.getUid())).toList();
    boolean isOursToClear =
        ClaimStatuses.hasFinalizer(claim) && (!idle.isEmpty() || plannedClaims.contains(key));
    return new Release(
        stale, isOursToClear && idle.size() == all.size() && stale.size() == reservations.size());
  }

  /** By us, or by Kubernetes as the pods that it is reserved for are gone. */
  synchronized boolean isAboutToBeFreed(ResourceClaim claim) {
    if (ClaimStatuses.allocationOf(claim) == null) {
      return false;
    }
    return ClaimStatuses.reservationsOf(claim).isEmpty()
        ? releaseOf(claim).isUnneeded()
        : ClaimStatuses.hasFinalizer(claim)
            && !ClaimStatuses.isReservedForOtherThanPods(claim)
            && usersByClaim.getOrDefault(Watch.key(claim), Set.of()).stream()
                .noneMatch(user -> needs(user, claim));
  }

  /**
   * The last look before a write. Returns whether the release is still right, and if so notes it.
   */
  synchronized boolean commit(ResourceClaim claim, Release release) {
    boolean isRight = releaseOf(claim).equals(release);
    if (isRight) {
      releasedVersions.put(Watch.key(claim), claim.getMetadata().getResourceVersion());
    }
    return isRight;
  }

  /** Whether a write for this very version has been sent, and so may yet land. */
  synchronized boolean isBeingReleased(ResourceClaim claim) {
    return claim.getMetadata().getResourceVersion().equals(releasedVersions.get(Watch.key(claim)));
  }

  /** What an earlier plan has left may be on another node, or be devices that have since failed. */
  private boolean needs(User user, ResourceClaim claim) {
    if (!isOurs.test(user.pod)
        || Pods.nodeOf(user.pod) != null
        || bindCalls.containsKey(user.uid())) {
      return true;
    }
    String planned = user.plannedNode;
    if (planned == null || !cleanClaims.contains(Watch.key(claim))) {
      return false;
    }
    // kube-scheduler can allocate for a plan just after it has fallen.
    AllocationResult allocation = ClaimStatuses.allocationOf(claim);
    return allocation == null
        || nodes.apply(planned).map(node -> ClaimStatuses.serves(allocation, node)).orElse(true);
  }
}
