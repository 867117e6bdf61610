package io.merapi.engine.reservation;

/** Which loans of reserved room a gang may take in this turn. */
public enum Borrowing {
  NONE,
  /** Those that it is expected to have paid back before the holder can start. */
  TIMED,
  ANY
}
