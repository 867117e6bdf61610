package io.merapi.server;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.spec.Policy;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.StartupException;
import io.merapi.kube.WorkQueue;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps past usage in a ConfigMap, so that fairness over time outlasts a restart. */
final class UsageStore implements AutoCloseable {
  /** A ConfigMap holds 1 MiB, which leaves some for what others may keep in it. */
  static final int MAX_BYTES = 1_000_000;

  private static final Logger LOG = LoggerFactory.getLogger(UsageStore.class);

  private final @Nullable Shelf shelf;
  private final InstantSource clock;
  private final WorkQueue<Shelf> work = new WorkQueue<>("usage", this::write);
  private volatile @Nullable UsageHistory latest;

  /** The reason of the last warning, which is not repeated while its cause lasts. */
  private volatile String trouble = "";

  /** With no shelf, nothing is stored. */
  UsageStore(@Nullable Shelf shelf, InstantSource clock) {
    this.shelf = shelf;
    this.clock = clock;
  }

  /** In a ConfigMap {@code NAMESPACE/NAME}, or nowhere. */
  static UsageStore in(KubernetesClient client, EventRecorder events, @Nullable String configMap) {
    return new UsageStore(
        configMap == null ? null : new ConfigMapShelf(client, events, configMap, "usage.json"),
        InstantSource.system());
  }

  /** What an earlier process left, if it can be used. Storing begins only after this. */
  Optional<Event> restore() {
    if (shelf == null) {
      return Optional.empty();
    }
    Optional<String> stored;
    try {
      stored = shelf.read();
    } catch (KubernetesClientException failure) {
      // To go on would be to overwrite usage that may be sound.
      throw new StartupException("cannot read past usage from " + shelf, failure);
    }
    work.start(1);
    return stored.flatMap(text -> open(shelf, text)).map(Event.RestoreUsage::new);
  }

  /** Never blocks. A write that fails is tried again, with the latest history. */
  void store(UsageHistory history) {
    if (shelf != null) {
      latest = history;
      work.add(shelf);
    }
  }

  void warnIfUnstored(Policy policy) {
    if (shelf == null && policy.usageHalfLife() != null) {
      LOG.warn(
          "fairShare.halfLife is set, but a restart will forget past usage: give --usage-configmap");
    }
  }

  @Override
  public void close() {
    work.close();
  }

  private Optional<UsageHistory> open(Shelf from, String text) {
    switch (UsageFormat.read(text)) {
      case UsageFormat.Sound(UsageHistory history) -> {
        // Usage would grow instead of decaying, were it dated by a clock that ran ahead.
        long at = Math.min(history.at(), clock.millis());
        return Optional.of(new UsageHistory(at, history.queues(), history.namespaces()));
      }
      case UsageFormat.Newer newer -> warnOf(from, newer);
      case UsageFormat.Damaged(String why) ->
          warn(
              from,
              "DamagedUsage",
              "the stored usage is damaged, so usage starts from nothing and will replace it: "
                  + why);
    }
    return Optional.empty();
  }

  private void write(Shelf to) {
    if (to.read().map(UsageFormat::read).orElse(null) instanceof UsageFormat.Newer newer) {
      warnOf(to, newer);
      return;
    }
    UsageFormat.Writing writing = UsageFormat.write(requireNonNull(latest), MAX_BYTES);
    to.write(writing.text());
    if (writing.leftOut() == 0) {
      trouble = "";
    } else {
      warn(
          to,
          "UsageTooLarge",
          "a ConfigMap holds 1 MiB, so a restart will forget the usage of the %d lightest tenants"
              .formatted(writing.leftOut()));
    }
  }

  private void warnOf(Shelf on, UsageFormat.Newer newer) {
    warn(
        on,
        "NewerUsage",
        "the stored usage has version %s, and this release reads only up to %d, so it is neither used nor overwritten: upgrade, or delete the ConfigMap to store usage again"
            .formatted(newer.version(), UsageFormat.VERSION));
  }

  private void warn(Shelf on, String reason, String message) {
    if (!reason.equals(trouble)) {
      trouble = reason;
      on.warn(reason, message);
    }
  }
}
