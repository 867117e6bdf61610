package io.merapi.server;

import io.merapi.engine.spec.PodRef;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The bind calls that wait at the barrier. Each ends with why it failed, or with nothing. Only the
 * engine's thread uses this, so a call is never held after the decision that should have ended it.
 */
final class HeldCalls {
  private final Map<String, CompletableFuture<Optional<String>>> byUid = new HashMap<>();

  void hold(PodRef pod, CompletableFuture<Optional<String>> call) {
    take(pod).complete(Optional.of("a later call for the same pod has replaced this one"));
    byUid.put(pod.uid(), call);
  }

  /** The pod's call, or one that nobody waits for if it has none. */
  CompletableFuture<Optional<String>> take(PodRef pod) {
    return Objects.requireNonNullElseGet(byUid.remove(pod.uid()), CompletableFuture::new);
  }

  /** Forgets a call whose caller has left. Returns whether it was still held. */
  boolean abandon(PodRef pod, CompletableFuture<Optional<String>> call) {
    return byUid.remove(pod.uid(), call) && call.complete(Optional.of("the caller has left"));
  }
}
