package io.merapi.engine.spec;

/** Volcano's PodGroup phases. */
public enum GroupPhase {
  /** Not admitted. */
  PENDING,
  /** Admitted: its pods may be created. */
  INQUEUE,
  RUNNING,
  /** Some members run, but fewer than the minimum. */
  UNKNOWN,
  COMPLETED
}
