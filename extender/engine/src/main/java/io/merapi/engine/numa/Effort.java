package io.merapi.engine.numa;

/** Bounds a search. */
final class Effort {
  private int left;

  Effort(int steps) {
    left = steps;
  }

  /** Takes one step, if one is left. */
  boolean spend() {
    left = Math.max(-1, left - 1);
    return left >= 0;
  }

  /** Whether a step has been denied, so that the search has left something out. */
  boolean wasTooSmall() {
    return left < 0;
  }
}
