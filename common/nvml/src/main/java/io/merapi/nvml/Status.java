package io.merapi.nvml;

/** The results of NVML that we tell apart. */
public enum Status implements Coded {
  SUCCESS(0, "it succeeded"),
  UNINITIALIZED(1, "NVML has been shut down"),
  INVALID_ARGUMENT(2, "an argument is not valid"),
  NOT_SUPPORTED(3, "the card does not support it"),
  NO_PERMISSION(4, "this process is not permitted to"),
  NOT_FOUND(6, "there is no such thing"),
  INSUFFICIENT_SIZE(7, "the answer does not fit"),
  INSUFFICIENT_POWER(8, "the card's power cables are not attached"),
  DRIVER_NOT_LOADED(9, "the NVIDIA driver is not loaded"),
  TIMEOUT(10, "it timed out"),
  IRQ_ISSUE(11, "the kernel has trouble with the card's interrupts"),
  LIBRARY_NOT_FOUND(12, "the library is missing or cannot be loaded"),
  FUNCTION_NOT_FOUND(13, "the library lacks a function"),
  CORRUPTED_INFOROM(14, "the card's infoROM is corrupted"),
  GPU_IS_LOST(15, "the card has fallen off the bus"),
  RESET_REQUIRED(16, "the card needs a reset"),
  OPERATING_SYSTEM(17, "the operating system denies access to the device files"),
  LIB_RM_VERSION_MISMATCH(18, "the NVIDIA library and kernel module are of different versions"),
  IN_USE(19, "it is in use"),
  INSUFFICIENT_RESOURCES(23, "the card has no room for it"),
  GPU_NOT_FOUND(28, "the driver finds no card"),
  UNKNOWN(999, "the driver gives no cause");

  private final int code;
  private final String meaning;

  Status(int code, String meaning) {
    this.code = code;
    this.meaning = meaning;
  }

  static Status of(int code) {
    return Coded.find(values(), code).orElse(UNKNOWN);
  }

  @Override
  public int code() {
    return code;
  }

  String meaning() {
    return meaning;
  }

  /** This driver or card lacks the call, or keeps it from this process. */
  boolean meansNotOffered() {
    return this == FUNCTION_NOT_FOUND || this == NOT_SUPPORTED || this == NO_PERMISSION;
  }
}
