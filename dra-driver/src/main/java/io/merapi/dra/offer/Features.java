package io.merapi.dra.offer;

/**
 * What the cluster does with ResourceSlices.
 *
 * @param minor of the API server's version, such as 34
 * @param partitions whether {@code DRAPartitionableDevices} is on
 * @param shares whether {@code DRAConsumableCapacity} is on
 */
public record Features(int minor, boolean partitions, boolean shares) {
  public static final String PARTITIONS_GATE = "DRAPartitionableDevices";
  public static final String SHARES_GATE = "DRAConsumableCapacity";

  /** From 1.35 a slice has devices or counters. In 1.34 a device's counters lie in its slice. */
  boolean separatesCounters() {
    return minor >= 35;
  }

  /** Whether kube-scheduler may be that of 1.34, as it can lag the API server by one version. */
  boolean needsSpacers() {
    return shares && minor <= 35;
  }
}
