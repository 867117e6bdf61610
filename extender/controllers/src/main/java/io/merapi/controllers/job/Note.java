package io.merapi.controllers.job;

/** A reason and its message, for an event or a job's state. */
record Note(String reason, String message, boolean warning) {
  static final String FAILED_CREATE = "FailedCreate";
  static final String GROUP_PENDING = "PodGroupPending";

  static Note normal(String reason, String message) {
    return new Note(reason, message, false);
  }

  static Note warning(String reason, String message) {
    return new Note(reason, message, true);
  }
}
