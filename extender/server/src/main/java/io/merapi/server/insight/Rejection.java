package io.merapi.server.insight;

/** Ends a query with a status and one line. */
final class Rejection extends RuntimeException {
  private final int status;

  private Rejection(int status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  static Rejection badRequest(String message) {
    return new Rejection(400, message);
  }

  static Rejection unauthenticated(String message) {
    return new Rejection(401, message);
  }

  static Rejection forbidden(String message) {
    return new Rejection(403, message);
  }

  static Rejection notFound(String message) {
    return new Rejection(404, message);
  }

  static Rejection tooMany(String message) {
    return new Rejection(429, message);
  }

  int status() {
    return status;
  }
}
