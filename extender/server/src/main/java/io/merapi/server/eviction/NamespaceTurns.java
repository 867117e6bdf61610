package io.merapi.server.eviction;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs orders that share a namespace one after another, and others side by side. A budget belongs
 * to one namespace, so no two orders can both count on it, and one tenant's slow webhook holds up
 * no other.
 */
final class NamespaceTurns {
  private static final Logger LOG = LoggerFactory.getLogger(NamespaceTurns.class);

  private final Map<String, CompletableFuture<?>> latest = new HashMap<>();

  /** An order that a service has reviewed comes on that review's thread, and not the engine's. */
  synchronized void submit(Set<String> namespaces, Runnable order) {
    latest.values().removeIf(CompletableFuture::isDone);
    CompletableFuture<?>[] earlier =
        namespaces.stream()
            .filter(latest::containsKey)
            .map(latest::get)
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture<?> done =
        CompletableFuture.allOf(earlier)
            .thenRunAsync(order, Thread::startVirtualThread)
            .exceptionally(failure -> {
              LOG.error("An order to evict in {} has failed", namespaces, failure);
              return null;
            });
    namespaces.forEach(namespace -> latest.put(namespace, done));
  }
}
