package io.merapi.engine.queue;

import io.merapi.engine.resource.Account;
import org.jspecify.annotations.Nullable;

/** The accounts of a gang or a queue, each of which counts toward the same account above it. */
public final class Books {
  private final Account allocated = new Account();
  private final Account bound = new Account();
  private final Account promised = new Account();
  private final Account standing = new Account();
  private final Account requested = new Account();
  private final Account queued = new Account();

  /** The room that is taken, by bound and planned pods. Limits go by this, and trials change it. */
  public Account allocated() {
    return allocated;
  }

  /** The part of that which the API server shows. */
  public Account bound() {
    return bound;
  }

  /** What started gangs declared in minResources and have yet to ask for. */
  public Account promised() {
    return promised;
  }

  /** What will be held once the evictions under way have done their work. Shares go by this. */
  public Account standing() {
    return standing;
  }

  /** What is held or waited for. */
  public Account requested() {
    return requested;
  }

  /** What pods that exist are waiting for. */
  public Account queued() {
    return queued;
  }

  public void moveUnder(@Nullable Books parent) {
    allocated.moveUnder(parent == null ? null : parent.allocated);
    bound.moveUnder(parent == null ? null : parent.bound);
    promised.moveUnder(parent == null ? null : parent.promised);
    standing.moveUnder(parent == null ? null : parent.standing);
    requested.moveUnder(parent == null ? null : parent.requested);
    queued.moveUnder(parent == null ? null : parent.queued);
  }
}
