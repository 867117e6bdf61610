package io.merapi.nvml;

import java.util.Objects;

/** A failure of NVML. The message says what was tried, and why it failed. */
public final class NvmlException extends Exception {
  private final Status status;

  NvmlException(String action, int code) {
    this(action, Status.of(code), Status.of(code).meaning() + " (NVML error " + code + ")");
  }

  NvmlException(String action, Status status, String cause) {
    super("cannot " + action + ": " + cause);
    this.status = status;
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }

  public Status status() {
    return status;
  }
}
