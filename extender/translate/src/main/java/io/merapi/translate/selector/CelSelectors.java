package io.merapi.translate.selector;

import java.util.LinkedHashMap;

/** Gives like expressions one selector. For one thread. */
public final class CelSelectors {
  private static final int MOST_KEPT = 1024;

  private final LinkedHashMap<String, CelSelector> recent = new LinkedHashMap<>(16, 0.75f, true);
  private boolean hasNewDoubts;

  public CelSelector of(String expression) {
    CelSelector selector =
        recent.computeIfAbsent(
            expression,
            _ -> new CelSelector(expression, () -> hasNewDoubts = true, System::nanoTime));
    if (recent.size() > MOST_KEPT) {
      recent.pollFirstEntry();
    }
    return selector;
  }

  /** Whether a selector has been left to kube-scheduler since the last call. */
  public boolean takeNewDoubts() {
    boolean had = hasNewDoubts;
    hasNewDoubts = false;
    return had;
  }
}
