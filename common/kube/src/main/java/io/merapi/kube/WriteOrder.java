package io.merapi.kube;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/**
 * Has statuses wait while bindings pile up, and events while either does. What waits is merged
 * meanwhile. Under a light load nothing waits, and under a lasting one nothing waits for long.
 */
public final class WriteOrder {
  /** More than can be in flight at once. */
  private static final int BACKLOG = 32;

  private static final Duration LONGEST_SPELL = Duration.ofSeconds(10);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

  private final Rank binds;
  private final Rank statuses;

  /** Writes of one importance, and for how long they have been piled up. */
  private static final class Rank {
    private final List<IntSupplier> backlogs = new CopyOnWriteArrayList<>();
    private final LongSupplier clock;
    private boolean wasBusy;
    private long busySince;
    private long lastLook;

    Rank(LongSupplier clock) {
      this.clock = clock;
    }

    synchronized boolean holdsOthersUp() {
      long now = clock.getAsLong();
      boolean isBusy = backlogs.stream().mapToInt(IntSupplier::getAsInt).sum() > BACKLOG;
      // If nobody has asked for a while, nobody has been waiting.
      if (!wasBusy || now - lastLook > LONGEST_SPELL.toNanos()) {
        busySince = now;
      }
      wasBusy = isBusy;
      lastLook = now;
      return isBusy && now - busySince < LONGEST_SPELL.toNanos();
    }
  }

  public WriteOrder() {
    this(System::nanoTime);
  }

  WriteOrder(LongSupplier nanoseconds) {
    binds = new Rank(nanoseconds);
    statuses = new Rank(nanoseconds);
  }

  /** Takes the number of bindings, or of nominations, that are yet to be written. */
  public void countBinds(IntSupplier backlog) {
    binds.backlogs.add(backlog);
  }

  /** Starts the workers of a queue of status writes. */
  public void startStatuses(WorkQueue<?> queue, int workers) {
    statuses.backlogs.add(queue::waiting);
    queue.start(workers, () -> awaitWhile(this::holdsStatuses));
  }

  public void awaitTurnOfEvents() {
    awaitWhile(this::holdsEvents);
  }

  boolean holdsStatuses() {
    return binds.holdsOthersUp();
  }

  boolean holdsEvents() {
    // Asked first, so that its spell runs beside that of the bindings and not after it.
    boolean areStatusesBusy = statuses.holdsOthersUp();
    return binds.holdsOthersUp() || areStatusesBusy;
  }

  private static void awaitWhile(BooleanSupplier isHeld) {
    while (isHeld.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
    }
  }
}
