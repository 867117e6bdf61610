package io.merapi.server.accounting;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.Resources;
import io.merapi.kube.Failures;
import io.merapi.kube.StartupException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads who holds which GPUs soon after each change, on a thread of its own, and stores the time.
 */
public final class GpuMeter {
  private static final Logger LOG = LoggerFactory.getLogger(GpuMeter.class);
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

  // The pause grows with the cost of a reading and of a write.
  private static final int PODS_IN_A_SECOND = 4_000;
  private static final int BYTES_IN_A_SECOND = 20_000;

  private final Supplier<Map<String, Resources>> entitlements;
  private final TimesheetStore store;
  private final InstantSource clock;
  private final Holdings holdings = new Holdings();
  private final Semaphore changes = new Semaphore(0);
  private Timesheet sheet;
  private boolean isUnwritten;
  private Instant nextWrite = Instant.MIN;

  public GpuMeter(
      Supplier<Map<String, Resources>> entitlements, TimesheetStore store, InstantSource clock) {
    this.entitlements = entitlements;
    this.store = store;
    this.clock = clock;
    sheet = new Timesheet(clock.instant(), Map.of(), List.of());
  }

  /** Never blocks. */
  public void note(Event event) {
    if (holdings.note(event)) {
      noteChange();
    }
  }

  /** Call when what the queues are due may have changed. */
  public void noteChange() {
    if (changes.availablePermits() == 0) {
      changes.release();
    }
  }

  /** Call as the order is given, while its pods are known. The result takes those that went. */
  public Consumer<Collection<Decision.Victim>> prepareLoss(Decision.Evict order) {
    Map<PodRef, Map<Account, GpuTime>> work = new HashMap<>();
    order
        .victims()
        .forEach(victim -> work.put(victim.pod(), holdings.workOf(victim.pod(), clock.instant())));
    return evicted ->
        evicted.forEach(victim -> work.getOrDefault(victim.pod(), Map.of()).forEach(this::book));
  }

  /** Call before anything is asked of it. */
  public synchronized void restore() {
    try {
      sheet = store.restore(clock.instant());
    } catch (KubernetesClientException failure) {
      // To go on would be to overwrite totals that may be sound.
      throw new StartupException("cannot read the stored GPU-hours", failure);
    }
  }

  /** Call once the engine runs. */
  public void start() {
    noteChange();
    Thread.ofVirtual().name("gpu-meter").start(this::run);
  }

  public synchronized Statement between(Instant from, Instant to) {
    return sheet.between(from, to, clock.instant());
  }

  /** Why the totals may be incomplete, or null. */
  public @Nullable String trouble() {
    return store.trouble();
  }

  /** Takes a reading, and writes if that is due. Returns whether a write is still to come. */
  boolean read() {
    Map<Account, GpuTime> rates = holdings.rates(entitlements.get());
    String text;
    synchronized (this) {
      isUnwritten |= sheet.setRates(rates, clock.instant());
      if (!isUnwritten || clock.instant().isBefore(nextWrite)) {
        return isUnwritten;
      }
      text = store.fit(sheet);
      isUnwritten = false;
    }
    nextWrite = clock.instant().plusSeconds(text.length() / BYTES_IN_A_SECOND);
    store.write(text);
    return false;
  }

  private synchronized void book(Account account, GpuTime time) {
    sheet.book(account, time, clock.instant());
    writeAgain();
  }

  private synchronized void writeAgain() {
    isUnwritten = true;
    noteChange();
  }

  private void run() {
    String lastProblem = "";
    try {
      while (true) {
        changes.acquire();
        try {
          if (read()) {
            noteChange();
          }
          lastProblem = "";
        } catch (KubernetesClientException | CompletionException failure) {
          if (!Failures.describe(failure).equals(lastProblem)) {
            lastProblem = Failures.describe(failure);
            LOG.warn("The GPU-hours cannot be stored: {}", lastProblem);
          }
          writeAgain();
          Thread.sleep(SHORTEST_PAUSE.multipliedBy(10));
        }
        Thread.sleep(SHORTEST_PAUSE.plusSeconds(holdings.size() / PODS_IN_A_SECOND));
      }
    } catch (InterruptedException _) {
      // Told to stop.
    }
  }
}
