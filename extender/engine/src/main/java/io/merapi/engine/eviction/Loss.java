package io.merapi.engine.eviction;

import java.util.Comparator;

/**
 * What an eviction costs. Of several victims, the gravest gives all but the work.
 *
 * @param isWithinItsBranch whether what it borrowed is its siblings', and not the claimant's
 * @param work each pod's dominant share of the cluster, times how long it has run
 */
record Loss(Kind kind, boolean isWithinItsBranch, int queuePriority, int priority, double work) {
  static final Loss NOTHING = new Loss(Kind.LEAVING, false, 0, 0, 0);

  static final Comparator<Loss> BY_GRAVITY =
      Comparator.comparing(Loss::kind)
          .thenComparing(Loss::isWithinItsBranch)
          .thenComparingInt(Loss::queuePriority)
          .thenComparingInt(Loss::priority);

  static final Comparator<Loss> ORDER = BY_GRAVITY.thenComparingDouble(Loss::work);

  /** From the lightest. A queue takes back its own before it evicts within itself. */
  enum Kind {
    LEAVING,
    NOT_STARTED,
    BORROWER,
    SURPLUS_OF_OTHERS,
    OWN_SURPLUS,
    GANG_OF_OTHERS,
    OWN_GANG
  }

  Loss plus(Loss other) {
    Loss graver = BY_GRAVITY.compare(this, other) < 0 ? other : this;
    return new Loss(
        graver.kind,
        graver.isWithinItsBranch,
        graver.queuePriority,
        graver.priority,
        work + other.work);
  }
}
