package io.merapi.server.consultation;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a service sends back, with the JSON names of Volcano's response types. */
final class Replies {
  private static final int LONGEST_MESSAGE = 200;

  private Replies() {}

  /** A reply that can hold an error in place of an answer. */
  interface Fallible {
    /** Empty if all is well. */
    String error();
  }

  /** Of a verb whose reply Volcano does not read. */
  record Unread() {}

  /** The message alone decides: Volcano accepts the node if it is empty, whatever the code. */
  record Predicate(@Nullable String status) {}

  record Scores(@Nullable Map<String, @Nullable Double> nodeScore, @Nullable String errorMessage)
      implements Fallible {
    @Override
    public String error() {
      String error = tidy(errorMessage);
      return error.isEmpty() && nodeScore == null ? "nodeScore is missing" : error;
    }
  }

  /** Above zero permits, below zero rejects, and zero abstains. */
  record Vote(int status) {}

  record Victims(int status, @Nullable List<@Nullable Task> victims) {
    /** Any status but abstention makes the list binding. */
    boolean allows(String uid) {
      return status == 0
          || (victims != null
              && victims.stream().anyMatch(task -> task != null && uid.equals(task.uid())));
    }
  }

  record Task(@Nullable String uid) {}

  record Overuse(boolean overused) {}

  record Readiness(boolean status) {}

  record Receipt(@Nullable String errorMessage) implements Fallible {
    @Override
    public String error() {
      return tidy(errorMessage);
    }
  }

  /** A service's words, made fit for a status: on one line, and short. */
  static String tidy(@Nullable String message) {
    String line = Objects.requireNonNullElse(message, "").replaceAll("[\\s\\p{Cntrl}]+", " ");
    return line.codePointCount(0, line.length()) > LONGEST_MESSAGE
        ? line.substring(0, line.offsetByCodePoints(0, LONGEST_MESSAGE)) + "..."
        : line;
  }
}
