package io.merapi.cli.terminal;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Ends a command with one line and an exit code. */
public final class Failure extends RuntimeException {
  private final Exit exit;
  private boolean passing;
  private int status;

  public Failure(Exit exit, String message) {
    super(message);
    this.exit = exit;
  }

  public Failure(Exit exit, String message, Throwable cause) {
    super(message + ": " + reason(cause), cause);
    this.exit = exit;
  }

  /** A fault of the server's own, which a later try may not meet. */
  public static Failure passing(Exit exit, String message) {
    var failure = new Failure(exit, message);
    failure.passing = true;
    return failure;
  }

  /** Notes the HTTP status that the server answered with. */
  public Failure withStatus(int code) {
    status = code;
    return this;
  }

  /** Zero unless the server has refused. */
  public int status() {
    return status;
  }

  public boolean mayPass() {
    return passing || exit == Exit.NO_CLUSTER;
  }

  public Exit exit() {
    return exit;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  private static String reason(Throwable failure) {
    if (failure instanceof Failure own) {
      return own.getMessage();
    }
    if (failure.getCause() != null) {
      return reason(failure.getCause());
    }
    return switch (failure) {
      case NoSuchFileException _ -> "there is no such file";
      case AccessDeniedException _ -> "permission denied";
      default -> requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    };
  }
}
