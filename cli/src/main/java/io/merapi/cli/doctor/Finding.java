package io.merapi.cli.doctor;

import java.util.List;

/**
 * One thing that a check has seen.
 *
 * @param remedy what to do, which is empty only if all is well
 * @param objects those that it concerns, as {@code Kind namespace/name}
 */
record Finding(Level level, String message, String remedy, List<String> objects) {
  enum Level {
    OK,
    /** It works, but not as it did with Volcano, or not for long. */
    WARNING,
    PROBLEM,
    UNCHECKED
  }
}
