package io.merapi.engine.share;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.queue.Queues;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.time.Timers;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The decayed usage of queues and namespaces, and when to store it. Idle unless a half-life is set.
 */
public final class History {
  private static final long STORE_PERIOD = 60_000;

  /** After so many half-lives with the same holdings, the averages no longer move. */
  private static final int HALF_LIVES_TO_REST = 10;

  private static final int LOOKS_IN_A_HALF_LIFE = 10;

  private final Queues queues;
  private final Namespaces namespaces;
  private final Timers timers;
  private final Supplier<Policy> policy;
  private final Averages ofQueues;
  private final Averages ofNamespaces;
  private final Timers.Timer store;
  private final Timers.Timer look;
  private @Nullable Long at;
  private long changedAt;
  private long nextStoreAt;

  /**
   * Makes an empty history.
   *
   * @param drifted called now and then while time alone may be changing the order of tenants
   */
  public History(
      ResourceIndex resources,
      Queues queues,
      Namespaces namespaces,
      Timers timers,
      Supplier<Policy> policy,
      Consumer<Decision> outbox,
      Runnable drifted) {
    this.queues = queues;
    this.namespaces = namespaces;
    this.timers = timers;
    this.policy = policy;
    ofQueues = new Averages(resources);
    ofNamespaces = new Averages(resources);
    look = timers.create(drifted);
    store = timers.create(() -> store(outbox));
  }

  public void restore(UsageHistory stored) {
    at = stored.at();
    ofQueues.restore(stored.queues());
    ofNamespaces.restore(stored.namespaces());
  }

  /** Brings the averages up to the present. Call before a round. */
  public void catchUp() {
    Long halfLife = policy.get().usageHalfLife();
    if (halfLife != null && at != null && at < timers.now()) {
      double kept = Math.pow(0.5, (double) (timers.now() - at) / halfLife);
      ofQueues.decay(kept);
      ofNamespaces.decay(kept);
    }
    at = timers.now();
  }

  /** Notes what is held from now on. Call after a round. */
  public void noteHoldings() {
    Long halfLife = policy.get().usageHalfLife();
    if (halfLife == null) {
      return;
    }
    boolean changed =
        ofQueues.hold(
            queues.all().stream()
                .collect(Collectors.toMap(Queue::name, queue -> queue.total().bound().total())));
    changed |=
        ofNamespaces.hold(
            namespaces.all().stream().collect(Collectors.toMap(Namespace::name, Namespace::bound)));
    long now = timers.now();
    if (changed) {
      changedAt = now;
      store.setFor(Math.max(now, nextStoreAt));
    }
    if (!look.isSet() && (now - changedAt) / HALF_LIVES_TO_REST < halfLife) {
      look.setFor(now + Math.max(1_000, halfLife / LOOKS_IN_A_HALF_LIFE));
    }
  }

  boolean isOn() {
    return policy.get().usageHalfLife() != null;
  }

  Holding of(Queue queue) {
    return ofQueues.of(queue.name());
  }

  Holding of(Namespace namespace) {
    return ofNamespaces.of(namespace.name());
  }

  private void store(Consumer<Decision> outbox) {
    if (isOn()) {
      catchUp();
      nextStoreAt = timers.now() + STORE_PERIOD;
      outbox.accept(
          new Decision.StoreUsage(
              new UsageHistory(timers.now(), ofQueues.export(), ofNamespaces.export())));
    }
  }
}
