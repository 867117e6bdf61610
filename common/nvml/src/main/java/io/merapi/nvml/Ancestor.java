package io.merapi.nvml;

/** The nearest thing that two cards share on the PCIe tree. */
public enum Ancestor implements Coded {
  /** One board. */
  INTERNAL(0),
  /** One switch. */
  SINGLE(10),
  /** Several switches. */
  MULTIPLE(20),
  HOSTBRIDGE(30),
  /** One NUMA node. */
  NODE(40),
  SYSTEM(50);

  private final int code;

  Ancestor(int code) {
    this.code = code;
  }

  @Override
  public int code() {
    return code;
  }
}
