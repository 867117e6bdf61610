package io.merapi.nvml;

/** Something that happened to a card. */
public sealed interface Event {
  String uuid();

  record Xid(String uuid, int number) implements Event {}

  record EccError(String uuid, boolean corrected) implements Event {}
}
