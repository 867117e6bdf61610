package io.merapi.nvml;

import java.util.OptionalInt;

/** Something that happened to a card. */
public sealed interface Event {
  String uuid();

  /**
   * An error report of the driver.
   *
   * @param gpuInstance the id of the MIG instance that caused it, if one did
   */
  record Xid(String uuid, int number, OptionalInt gpuInstance) implements Event {
    public Xid(String uuid, int number) {
      this(uuid, number, OptionalInt.empty());
    }
  }

  record EccError(String uuid, boolean corrected) implements Event {}
}
