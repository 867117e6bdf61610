package io.merapi.discovery.reader;

/** A source's data cannot be trusted. The message is one line that says why. */
public final class BadInputException extends RuntimeException {
  public BadInputException(String message) {
    super(message);
  }

  BadInputException(int line, String message) {
    super("line %d: %s".formatted(line, message));
  }
}
