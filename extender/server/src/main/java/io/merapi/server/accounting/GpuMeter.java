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

  private static final Duration BENEFIT_OF_DOUBT = Duration.ofDays(1);

  // The pause grows with the cost of a reading and of a write.
  private static final int PODS_IN_A_SECOND = 4_000;
  private static final int BYTES_IN_A_SECOND = 20_000;

  private final Supplier<Map<String, Resources>> entitlements;
  private final TimesheetStore store;
  private final InstantSource clock;
  private final Holdings holdings = new Holdings();
  private final Semaphore changes = new Semaphore(0);
  private Timesheet sheet;
  private boolean isResumed;
  private boolean isUnwritten;
  private volatile @Nullable String writeProblem;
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
    return sheet.between(from, to, present());
  }

  /** Why the totals may be incomplete, or null. */
  public synchronized @Nullable String trouble() {
    if (sheet.until().isAfter(clock.instant().plus(Duration.ofMinutes(1)))) {
      return "a clock has run ahead, so nothing more is counted until " + sheet.until();
    }
    return writeProblem == null ? store.trouble() : writeProblem;
  }

  /** Takes a reading, and writes if that is due. Returns whether a write is still to come. */
  boolean read() {
    Map<Account, GpuTime> rates = holdings.rates(entitlements.get());
    String text;
    synchronized (this) {
      if (!isResumed && sheet.resume(rates, BENEFIT_OF_DOUBT, clock.instant())) {
        LOG.warn(
            "Pods have ended since the GPU-hours were last stored, and are counted for a day after that");
        isUnwritten = true;
      }
      isResumed = true;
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

  /** Stored rates are not trusted before the first reading. */
  private Instant present() {
    return isResumed ? clock.instant() : sheet.until();
  }

  private synchronized void book(Account account, GpuTime time) {
    sheet.book(account, time, present());
    writeAgain();
  }

  private synchronized void writeAgain() {
    isUnwritten = true;
    noteChange();
  }

  private void run() {
    try {
      while (true) {
        changes.acquire();
        try {
          if (read()) {
            noteChange();
          }
          writeProblem = null;
        } catch (KubernetesClientException | CompletionException failure) {
          String problem = "the GPU-hours cannot be stored: " + Failures.describe(failure);
          if (!problem.equals(writeProblem)) {
            writeProblem = problem;
            LOG.warn("For now, {}", problem);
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
