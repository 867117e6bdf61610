package io.merapi.numa.machine;

/** A file of the host is missing or makes no sense. The message names it. */
public final class UnreadableException extends RuntimeException {
  public UnreadableException(String message) {
    super(message);
  }
}
