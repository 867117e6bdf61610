package io.merapi.server;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.kube.Failures;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import io.merapi.kube.WriteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * Keeps the objects of one kind showing the engine's latest report on each, whoever else writes
 * them.
 */
final class StatusKeeper<T extends HasMetadata, R> {
  private static final int WORKERS = 4;

  /** Lets a burst of changes become one write. */
  private static final Duration DELAY = Duration.ofMillis(200);

  private final Watch<T> watch;
  private final BiConsumer<T, R> write;
  private final Map<String, R> reports = new ConcurrentHashMap<>();
  private final WorkQueue<String> queue;

  /** Calls {@code write}, which must do nothing to an object that already shows the report. */
  StatusKeeper(String name, Watch<T> watch, BiConsumer<T, R> write) {
    this.watch = watch;
    this.write = write;
    this.queue = new WorkQueue<>(name, this::reconcile);
    watch.listen((before, after) ->
        queue.addAfter(Watch.key(Objects.requireNonNullElse(after, before)), DELAY));
  }

  void start(WriteOrder order) {
    order.startStatuses(queue, WORKERS);
  }

  void show(String key, R report) {
    reports.put(key, report);
    queue.addAfter(key, DELAY);
  }

  static String now() {
    return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private void reconcile(String key) {
    R report = reports.get(key);
    if (report == null) {
      return;
    }
    try {
      watch
          .get(key)
          .ifPresentOrElse(
              object -> write.accept(object, report), () -> reports.remove(key, report));
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }
}
