package io.merapi.server.claim;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps claims allocated only for pods that are bound, or planned where their devices are.
 * kube-scheduler allocates before it calls bind, and keeps the allocation when that call fails.
 */
public final class ClaimKeeper {
  private static final int WORKERS = 8;

  /** A kube-scheduler that is alive takes a failed pod's reservations back well within this. */
  private static final Duration TIME_TO_UNRESERVE = Duration.ofSeconds(3);

  private final WorkQueue<Look> queue = new WorkQueue<>("claims", this::reconcile);
  private final Watches watches;
  private final Interests interests;
  private final Sweeper sweeper;
  private final Drains drains;
  private volatile @Nullable Watch<ResourceClaim> claims;

  /** A look at a claim, perhaps the second one at a version that has stale reservations. */
  private record Look(String key, @Nullable String overdueVersion) {}

  /** Make it before anything else listens to pods, so that it knows each before its plan. */
  public ClaimKeeper(
      KubernetesClient client, Watches watches, Predicate<Pod> isOurs, Duration bindTimeout) {
    this.watches = watches;
    interests = new Interests(isOurs, watches.of(Node.class)::get, this::enqueue);
    sweeper = new Sweeper(new LiveClaimApi(client), interests);
    drains = new Drains(interests, this::find, InstantSource.system(), bindTimeout.dividedBy(2));
    watches
        .of(Pod.class)
        .listen((before, after) ->
            interests.describe(Objects.requireNonNullElse(after, before), after != null));
  }

  /** Call it once ResourceClaims can be watched. Until then it touches none. */
  public void followClaims() {
    Watch<ResourceClaim> watch = watches.of(ResourceClaim.class);
    claims = watch;
    watch.listen(drains::describe);
    watch.listen((before, after) -> {
      if (after != null) {
        enqueue(Watch.key(after));
      } else if (before != null) {
        interests.forgetClaim(Watch.key(before));
      }
    });
  }

  /** Call it once all pods are known. */
  public void start() {
    queue.start(WORKERS);
  }

  public void nominate(PodRef pod, String node) {
    if (interests.plan(pod.uid(), node)) {
      drains.begin(pod.uid(), node);
    }
  }

  public void withdraw(PodRef pod) {
    interests.plan(pod.uid(), null);
    drains.end(pod.uid());
  }

  /** Whether kube-scheduler would refuse the pod's plan only for devices that are being freed. */
  public boolean awaitsDevices(Pod pod) {
    return drains.holds(pod);
  }

  /** Runs a bind call while the pod has its claims. Returns why it is not bound, or nothing. */
  public Optional<String> whileHeld(Pod pod, Supplier<Optional<String>> bind) {
    return claims == null ? bind.get() : sweeper.whileHeld(pod, bind);
  }

  private Optional<ResourceClaim> find(String key) {
    return Optional.ofNullable(claims).flatMap(watch -> watch.get(key));
  }

  private void enqueue(String key) {
    queue.add(new Look(key, null));
  }

  private void reconcile(Look look) {
    ResourceClaim claim = find(look.key()).orElse(null);
    if (claim == null) {
      return;
    }
    String version = claim.getMetadata().getResourceVersion();
    try {
      if (!sweeper.sweep(claim, version.equals(look.overdueVersion()))) {
        queue.addAfter(new Look(look.key(), version), TIME_TO_UNRESERVE);
      }
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }
}
