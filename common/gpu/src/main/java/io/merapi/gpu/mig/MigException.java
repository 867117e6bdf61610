package io.merapi.gpu.mig;

import io.merapi.nvml.NvmlException;
import java.util.Objects;

/** Work on a card failed. The message names the card and the cause. */
public final class MigException extends Exception {
  private final boolean passing;

  public MigException(String message, boolean passing) {
    super(message);
    this.passing = passing;
  }

  /** A card that cannot be read says nothing about what could be cut from it, so this passes. */
  public static MigException of(String card, NvmlException failure) {
    return new MigException("card " + card + ": " + failure.getMessage(), true);
  }

  static MigException cannotCut(Order order, String cause, boolean passing) {
    return new MigException("cannot cut " + order.inWords() + ": " + cause, passing);
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }

  /** Whether a later try may succeed without anybody's help. */
  public boolean isPassing() {
    return passing;
  }
}
