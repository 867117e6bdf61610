package io.merapi.sandbox;

/** A failure whose message says all that the user needs, so no stack trace is shown. */
final class SandboxException extends RuntimeException {
  SandboxException(String message) {
    super(message);
  }
}
