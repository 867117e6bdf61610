package io.merapi.engine.resource;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A total that also counts toward its parent's: a gang's toward its queue's, and so on up. */
public final class Account {
  private final Tally total = new Tally();
  private Map<String, Tally> byNodeGroup = Map.of();
  private @Nullable Account parent;

  public Tally total() {
    return total;
  }

  /** The part of the total that is in one node group. */
  public long heldIn(String nodeGroup, int resource) {
    Tally held = byNodeGroup.get(nodeGroup);
    return held == null ? 0 : held.get(resource);
  }

  /** Adds so many copies here and in every ancestor; a negative number takes them away. */
  public void add(Amounts amounts, int copies) {
    for (Account account = this; account != null; account = account.parent) {
      account.total.add(amounts, copies);
    }
  }

  /** The same, for amounts on a node, which may be in a node group. */
  public void add(Amounts amounts, int copies, @Nullable String nodeGroup) {
    add(amounts, copies);
    if (nodeGroup != null) {
      addToGroup(nodeGroup, amounts, copies);
    }
  }

  /** Makes this the total of an account that has none below it. Returns whether that changed it. */
  public boolean set(Amounts amounts) {
    Amounts old = total.snapshot();
    add(old, -1);
    add(amounts, 1);
    return !old.equals(amounts);
  }

  /** Carries the whole total from the present parent over to another. */
  public void moveUnder(@Nullable Account newParent) {
    countInParent(-1);
    parent = newParent;
    countInParent(1);
  }

  private void countInParent(int sign) {
    Account above = parent;
    if (above != null) {
      above.add(total.snapshot(), sign);
      byNodeGroup.forEach((group, held) -> above.addToGroup(group, held.snapshot(), sign));
    }
  }

  private void addToGroup(String nodeGroup, Amounts amounts, int copies) {
    for (Account account = this; account != null; account = account.parent) {
      // Most accounts never see a node group, and share the one empty map.
      if (account.byNodeGroup.isEmpty()) {
        account.byNodeGroup = new HashMap<>();
      }
      account.byNodeGroup.computeIfAbsent(nodeGroup, _ -> new Tally()).add(amounts, copies);
    }
  }
}
