package io.merapi.colocation.cgroup;

import java.util.List;

/** A control file that the agent may write. There are no others. */
public enum Knob {
  CPU_QUOTA("cpu.cfs_quota_us", "cpu.max"),
  CPU_BURST("cpu.cfs_burst_us", "cpu.max.burst"),
  CPU_WEIGHT("cpu.shares", "cpu.weight"),
  CPU_IDLE("cpu.idle"),
  /** Only openEuler's kernel has the two levels. */
  CPU_LEVEL("cpu.qos_level"),
  MEMORY_LEVEL("memory.qos_level"),
  MEMORY_LIMIT("memory.limit_in_bytes", "memory.max"),
  MEMORY_SOFT_LIMIT("memory.soft_limit_in_bytes"),
  MEMORY_HIGH("memory.high"),
  MEMORY_LOW("memory.low"),
  MEMORY_MIN("memory.min");

  private final String inVersion1;
  private final String inVersion2;

  Knob(String name) {
    this(name, name);
  }

  Knob(String inVersion1, String inVersion2) {
    this.inVersion1 = inVersion1;
    this.inVersion2 = inVersion2;
  }

  String fileName(boolean isVersion2) {
    return isVersion2 ? inVersion2 : inVersion1;
  }

  /**
   * All that a write changes, in the order of restoring. The kernel forgets an idle group's weight.
   */
  List<Knob> withSideEffects() {
    return this == CPU_IDLE ? List.of(CPU_IDLE, CPU_WEIGHT) : List.of(this);
  }
}
