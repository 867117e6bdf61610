package io.merapi.engine.resource;

import org.jspecify.annotations.Nullable;

/** A total that also counts toward its parent's: a gang's toward its queue's, and so on up. */
public final class Account {
  private final Tally total = new Tally();
  private @Nullable Account parent;

  public Tally total() {
    return total;
  }

  /** Adds so many copies here and in every ancestor; a negative number takes them away. */
  public void add(Amounts amounts, int copies) {
    for (Account account = this; account != null; account = account.parent) {
      account.total.add(amounts, copies);
    }
  }

  /** Carries the whole total from the present parent over to another. */
  public void moveUnder(@Nullable Account newParent) {
    Amounts held = total.snapshot();
    if (parent != null) {
      parent.add(held, -1);
    }
    parent = newParent;
    if (newParent != null) {
      newParent.add(held, 1);
    }
  }
}
