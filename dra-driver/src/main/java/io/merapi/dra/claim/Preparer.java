package io.merapi.dra.claim;

import io.fabric8.kubernetes.api.model.resource.v1.ResourceClaim;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.kube.Failures;
import io.merapi.kubelet.ClaimHandler;
import io.merapi.kubelet.RefusedException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Answers the kubelet, which names a claim and leaves it to us to read its allocation. */
public final class Preparer implements ClaimHandler {
  private final Claims claims;
  private final ClaimServer server;
  private final Supplier<NodeSurvey> surveys;
  private final Runnable onRelease;
  private final AtomicLong refusals = new AtomicLong();

  public Preparer(
      Claims claims, ClaimServer server, Supplier<NodeSurvey> surveys, Runnable onRelease) {
    this.claims = claims;
    this.server = server;
    this.surveys = surveys;
    this.onRelease = onRelease;
  }

  @Override
  public List<Prepared> prepare(Reference reference) {
    try {
      Claim claim = read(reference);
      // A survey from before the wait for the lock could offer a card that is about to be switched.
      synchronized (claims) {
        return claims.prepare(claim, surveys.get());
      }
    } catch (RuntimeException refusal) {
      refusals.incrementAndGet();
      throw refusal;
    }
  }

  @Override
  public void unprepare(Reference reference) {
    claims.release(reference.uid());
    onRelease.run();
  }

  /** How often a claim could not be prepared. */
  public long refusals() {
    return refusals.get();
  }

  /** The checkpoint stands in for an API server that is down. */
  private Claim read(Reference reference) {
    Optional<ResourceClaim> stored;
    try {
      stored = server.read(reference.namespace(), reference.name());
    } catch (RuntimeException failure) {
      return claims.all().stream()
          .filter(claim -> claim.uid().equals(reference.uid()))
          .findAny()
          .orElseThrow(
              () -> new RefusedException("cannot read the claim: " + Failures.describe(failure)));
    }
    return ClaimReading.of(
        stored
            .filter(claim -> claim.getMetadata().getUid().equals(reference.uid()))
            .orElseThrow(() -> new RefusedException("the claim has been deleted")),
        surveys.get().node().getMetadata().getName());
  }
}
