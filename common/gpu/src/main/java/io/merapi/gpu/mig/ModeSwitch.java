package io.merapi.gpu.mig;

/** How a request for a MIG mode ended. */
public enum ModeSwitch {
  DONE,
  /** The card has a process or an instance, and was left alone. */
  BUSY,
  /** The driver has the request, and follows it at the card's next reset. */
  AWAITS_RESET;

  static ModeSwitch of(Mode mode, boolean wantedOn) {
    if (mode.awaitsReset()) {
      return mode.isOn() == wantedOn ? BUSY : AWAITS_RESET;
    }
    return mode.isOn() == wantedOn ? DONE : BUSY;
  }
}
