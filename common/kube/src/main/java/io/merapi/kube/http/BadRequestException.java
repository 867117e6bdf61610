package io.merapi.kube.http;

/** Thrown by a route's handler to answer 400 with this message. */
public final class BadRequestException extends RuntimeException {
  public BadRequestException(String message) {
    super(message);
  }
}
