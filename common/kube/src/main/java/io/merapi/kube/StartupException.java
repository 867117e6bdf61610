package io.merapi.kube;

/** A program cannot start. The message is one line for its user, and needs no stack trace. */
public final class StartupException extends RuntimeException {
  public StartupException(String message) {
    super(message);
  }

  public StartupException(String message, Throwable cause) {
    super(message + ": " + Failures.describe(cause), cause);
  }
}
