package io.merapi.cli.trace;

import java.time.Duration;

/**
 * The largest values that a file may give. They keep sums within a long, and a run within memory.
 */
final class Limits {
  static final long AMOUNT = 1L << 30;
  static final int GPUS_ON_A_NODE = 64;
  static final int PODS_IN_A_JOB = 1_000_000;

  /** In milliseconds: a century. */
  static final long TIME = Duration.ofDays(36_525).toMillis();

  private Limits() {}
}
