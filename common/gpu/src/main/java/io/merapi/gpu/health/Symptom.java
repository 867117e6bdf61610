package io.merapi.gpu.health;

import io.merapi.nvml.NvmlException;
import io.merapi.nvml.RecoveryAction;
import java.util.Optional;

/** Something wrong that a card shows for as long as it lasts. */
record Symptom(Cure cure, String words) {
  enum Cure {
    /** It may pass by itself, so its end proves nothing. */
    TIME,
    /** Its end proves that the card was reset. */
    RESET,
    NONE
  }

  static final Symptom MISSING = new Symptom(Cure.TIME, "the driver no longer lists the card");

  static final Symptom DOUBLE_BIT_ERROR =
      new Symptom(Cure.RESET, "a double-bit ECC error in its memory could not be corrected");

  static Symptom of(NvmlException failure) {
    return switch (failure.status()) {
      case GPU_IS_LOST -> new Symptom(Cure.RESET, "the card fell off the bus");
      case RESET_REQUIRED -> of(RecoveryAction.GPU_RESET).orElseThrow();
      default -> new Symptom(Cure.TIME, failure.getMessage());
    };
  }

  static Optional<Symptom> of(RecoveryAction action) {
    return switch (action) {
      case NONE -> Optional.empty();
      case GPU_RESET, DRAIN_AND_RESET ->
          Optional.of(new Symptom(Cure.RESET, "the driver asks for a reset of the card"));
      case NODE_REBOOT ->
          Optional.of(new Symptom(Cure.RESET, "the driver asks for a reboot of the node"));
      case DRAIN_P2P ->
          Optional.of(new Symptom(Cure.TIME, "the driver asks for traffic between cards to stop"));
    };
  }
}
