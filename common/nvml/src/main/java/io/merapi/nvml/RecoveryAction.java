package io.merapi.nvml;

/** What the driver says that a card needs. */
public enum RecoveryAction implements Coded {
  NONE(0),
  GPU_RESET(1),
  NODE_REBOOT(2),
  DRAIN_P2P(3),
  DRAIN_AND_RESET(4);

  private final int code;

  RecoveryAction(int code) {
    this.code = code;
  }

  @Override
  public int code() {
    return code;
  }
}
