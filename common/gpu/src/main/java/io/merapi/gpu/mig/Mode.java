package io.merapi.gpu.mig;

import io.merapi.nvml.Mig;
import io.merapi.nvml.NvmlException;

/** A card's MIG mode. */
public enum Mode {
  UNSUPPORTED,
  OFF,
  ON,
  /** Off until then. */
  ON_AFTER_RESET,
  /** On until then. */
  OFF_AFTER_RESET;

  static Mode read(Mig mig) throws NvmlException {
    return mig.modes().map(Mode::of).orElse(UNSUPPORTED);
  }

  private static Mode of(Mig.Modes modes) {
    if (modes.current()) {
      return modes.pending() ? ON : OFF_AFTER_RESET;
    }
    return modes.pending() ? ON_AFTER_RESET : OFF;
  }

  public boolean isOn() {
    return this == ON || this == OFF_AFTER_RESET;
  }

  public boolean awaitsReset() {
    return this == ON_AFTER_RESET || this == OFF_AFTER_RESET;
  }
}
