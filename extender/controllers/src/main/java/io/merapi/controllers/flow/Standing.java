package io.merapi.controllers.flow;

/** Where one run of a step stands. */
sealed interface Standing {
  /** It has no job. */
  enum Unmade implements Standing {
    WAITING,
    READY,
    SKIPPED
  }

  /** Its job has not finished. */
  record Live(String job) implements Standing {}

  /** Its job has finished. */
  record Ended(Outcome outcome) implements Standing {}

  default boolean isSettled() {
    return this == Unmade.SKIPPED || this instanceof Ended;
  }
}
