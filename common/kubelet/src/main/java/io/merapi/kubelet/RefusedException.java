package io.merapi.kubelet;

/** A container may not start. The kubelet puts the message in an event on its pod. */
public final class RefusedException extends RuntimeException {
  public RefusedException(String message) {
    super(message);
  }
}
