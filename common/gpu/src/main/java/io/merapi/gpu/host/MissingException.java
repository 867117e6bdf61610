package io.merapi.gpu.host;

/** The node lacks something. The message says what, and how to mend it. */
public final class MissingException extends RuntimeException {
  public MissingException(String message) {
    super(message);
  }
}
