package io.merapi.kube.election;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpecBuilder;
import io.merapi.kube.Failures;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One replica's bid for a Lease. No two clocks are compared: the holder counts from before it sent
 * its last renewal, and a rival from after it saw that renewal. The holder's right ends a margin
 * before the rival's wait does, so that what it has sent can land. fabric8's elector would compare
 * clocks, and does not tell a holder its deadline.
 */
final class Candidacy {
  /** Where a replica stands. It moves only forwards. */
  enum Standing {
    WAITING,
    /** No other has held the Lease since this one took it, though it may be overdue. */
    HOLDING,
    DEPOSED,
    RESIGNED
  }

  private static final int MARGIN_PERCENT = 30;

  private final LeaseStore store;
  private final String identity;
  private final Duration term;
  private final Duration margin;
  private final LongSupplier nanoTime;
  private @Nullable Lease known;
  private long earliestBid;
  private volatile long deadline;
  private volatile Standing standing = Standing.WAITING;

  /** Whoever had this identity before must have ended, as its Lease is taken over at once. */
  Candidacy(LeaseStore store, String identity, Duration term, LongSupplier nanoTime) {
    this.store = store;
    this.identity = identity;
    this.term = term;
    this.nanoTime = nanoTime;
    margin = term.multipliedBy(MARGIN_PERCENT).dividedBy(100);
    earliestBid = nanoTime.getAsLong();
  }

  Standing standing() {
    return standing;
  }

  /** Whether it is certain just now that no rival acts, or will within the margin. */
  boolean mayAct() {
    return standing == Standing.HOLDING && nanoTime.getAsLong() - deadline < 0;
  }

  /** Who held the Lease at the last look, or "". */
  synchronized String holder() {
    return requireNonNullElse(specOf(known).getHolderIdentity(), "");
  }

  /** Renews the Lease, or looks at it and takes it if it is free. Throws what the store does. */
  synchronized void step() {
    switch (standing) {
      case WAITING -> bid();
      case HOLDING -> renew();
      case DEPOSED, RESIGNED -> {}
    }
  }

  /** Stops acting, and shortens the rivals' wait to the margin. */
  synchronized void resign() {
    boolean held = standing == Standing.HOLDING;
    standing = Standing.RESIGNED;
    if (held) {
      write(margin);
    }
  }

  private void bid() {
    try {
      look();
    } catch (RuntimeException failure) {
      // After an outage the holder gets the first chance, since a new one must fill its caches.
      earliestBid = Math.max(earliestBid, nanoTime.getAsLong() + margin.toNanos());
      throw failure;
    }
    if (holder().equals(identity) || nanoTime.getAsLong() - earliestBid >= 0) {
      try {
        hold();
      } catch (RuntimeException failure) {
        if (!Failures.isConflict(failure)) {
          throw failure;
        }
        look();
      }
    }
  }

  private void renew() {
    try {
      hold();
    } catch (RuntimeException failure) {
      if (!Failures.isConflict(failure) && !Failures.isGone(failure)) {
        throw failure;
      }
      // The change may be a renewal of our own, whose answer was lost.
      look();
      if (holder().equals(identity)) {
        hold();
      } else {
        standing = Standing.DEPOSED;
      }
    }
  }

  /** Any change starts the wait afresh. So does a deletion, of which the holder may not know. */
  private void look() {
    Lease current = store.read().orElse(null);
    if (!versionOf(current).equals(versionOf(known))) {
      Integer seconds = specOf(current).getLeaseDurationSeconds();
      earliestBid =
          nanoTime.getAsLong() + (seconds == null ? term : Duration.ofSeconds(seconds)).toNanos();
    }
    known = current;
  }

  private void hold() {
    long sent = nanoTime.getAsLong();
    write(term);
    deadline = sent + term.minus(margin).toNanos();
    standing = Standing.HOLDING;
  }

  /** The times in it are only for people to read. */
  private void write(Duration duration) {
    ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
    LeaseSpec before = specOf(known);
    LeaseSpecBuilder spec =
        before
            .edit()
            .withLeaseDurationSeconds(Math.toIntExact(Math.ceilDiv(duration.toMillis(), 1000)))
            .withRenewTime(now);
    if (!holder().equals(identity)) {
      spec.withHolderIdentity(identity)
          .withAcquireTime(now)
          .withLeaseTransitions(requireNonNullElse(before.getLeaseTransitions(), -1) + 1);
    }
    known = store.write(known, spec.build());
  }

  private static LeaseSpec specOf(@Nullable Lease lease) {
    return requireNonNullElseGet(lease == null ? null : lease.getSpec(), LeaseSpec::new);
  }

  private static String versionOf(@Nullable Lease lease) {
    return lease == null ? "" : lease.getMetadata().getResourceVersion();
  }
}
