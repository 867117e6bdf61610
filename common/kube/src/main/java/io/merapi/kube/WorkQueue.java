package io.merapi.kube;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keys that need attention. A key waits at most once and is handled by one worker at a time; one
 * that is added while being handled is handled again. A handler that throws is retried later.
 */
public final class WorkQueue<K> implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);
  private static final Duration FIRST_RETRY = Duration.ofMillis(200);
  private static final Duration FIRST_CONFLICT_RETRY = Duration.ofMillis(10);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(30);
  // A conflict only means that our cache was behind, unless it goes on and on.
  private static final int QUIET_CONFLICTS = 10;

  private final String name;
  private final Consumer<K> handler;
  private final ExecutorService workers;
  private final ScheduledExecutorService clock;
  private final BlockingQueue<K> ready = new LinkedBlockingQueue<>();
  private final Set<K> wanted = new HashSet<>();
  private final Set<K> active = new HashSet<>();
  private final Map<K, ScheduledFuture<?>> timers = new HashMap<>();
  private final Map<K, Integer> failures = new ConcurrentHashMap<>();

  /** Keys may be added at once, and wait for {@link #start}. */
  public WorkQueue(String name, Consumer<K> handler) {
    this.name = name;
    this.handler = handler;
    workers = Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name(name + "-", 0).factory());
    clock = Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().name(name).factory());
  }

  public void start(int workerCount) {
    start(workerCount, () -> {});
  }

  /** A key that is added again while {@code awaitTurn} blocks is still handled only once. */
  void start(int workerCount, Runnable awaitTurn) {
    for (int i = 0; i < workerCount; i++) {
      workers.execute(() -> work(awaitTurn));
    }
  }

  /** How many keys are due, and have no worker yet. */
  public int waiting() {
    return ready.size();
  }

  public synchronized void add(K key) {
    if (wanted.add(key) && !active.contains(key)) {
      ready.add(key);
    }
  }

  /** Adds the key later. Of several delays for one key, the one that ends first counts. */
  public synchronized void addAfter(K key, Duration delay) {
    ScheduledFuture<?> timer = timers.get(key);
    if (clock.isShutdown()
        || (timer != null && timer.getDelay(TimeUnit.NANOSECONDS) <= delay.toNanos())) {
      return;
    }
    if (timer != null) {
      timer.cancel(false);
    }
    timers.put(key, clock.schedule(() -> ring(key), delay.toNanos(), TimeUnit.NANOSECONDS));
  }

  /** Drops the waiting keys and interrupts the workers. */
  @Override
  public synchronized void close() {
    clock.shutdownNow();
    workers.shutdownNow();
  }

  static Duration backOff(int failureCount, boolean conflict) {
    Duration first = conflict ? FIRST_CONFLICT_RETRY : FIRST_RETRY;
    Duration delay = first.multipliedBy(1L << Math.min(failureCount - 1, 20));
    return delay.compareTo(LONGEST_RETRY) < 0 ? delay : LONGEST_RETRY;
  }

  private synchronized void ring(K key) {
    timers.remove(key);
    add(key);
  }

  private void work(Runnable awaitTurn) {
    try {
      while (!workers.isShutdown()) {
        K key = ready.take();
        awaitTurn.run();
        handle(key);
      }
    } catch (InterruptedException _) {
      // Closed.
    }
  }

  private void handle(K key) {
    begin(key);
    try {
      handler.accept(key);
      failures.remove(key);
    } catch (RuntimeException failure) {
      retry(key, failure);
    } finally {
      end(key);
    }
  }

  private synchronized void begin(K key) {
    wanted.remove(key);
    active.add(key);
  }

  private synchronized void end(K key) {
    active.remove(key);
    if (wanted.contains(key)) {
      ready.add(key);
    }
  }

  private void retry(K key, RuntimeException failure) {
    if (workers.isShutdown()) {
      return;
    }
    int count = failures.merge(key, 1, Integer::sum);
    boolean conflict = Failures.isConflict(failure);
    if (!(failure instanceof KubernetesClientException)) {
      LOG.error("{}: {} failed and will be retried", name, key, failure);
    } else if (!conflict || count > QUIET_CONFLICTS) {
      LOG.warn("{}: {} failed and will be retried: {}", name, key, Failures.describe(failure));
    }
    addAfter(key, backOff(count, conflict));
  }
}
