package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * The pods of a group at one moment.
 *
 * @param sample the newest live pod whose automatic group this is; it speaks for all of them
 */
record Census(@Nullable Pod sample, int waiting, int placed, int leaving, int succeeded) {
  static final Census EMPTY = new Census(null, 0, 0, 0, 0);

  int live() {
    return waiting + placed;
  }

  /** Whether some pod holds resources, or wants to. */
  boolean isInUse() {
    return live() + leaving > 0;
  }

  /** Whether pods wait while too few exist. The scheduler counts those that have succeeded. */
  boolean isShortOf(int minimum) {
    return waiting > 0 && live() + succeeded < minimum;
  }
}
