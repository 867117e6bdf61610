package io.merapi.dra.device;

/** How a card is given out. It has one use at a time. */
public enum Use {
  WHOLE("gpu", "whole"),
  SHARED("vgpu", "in shares"),
  PARTITIONED("mig", "in MIG instances");

  private final String type;
  private final String manner;

  Use(String type, String manner) {
    this.type = type;
    this.manner = manner;
  }

  /** The attribute by which a DeviceClass picks such devices. */
  public String type() {
    return type;
  }

  /** Words to follow "the card is given out". */
  public String manner() {
    return manner;
  }
}
