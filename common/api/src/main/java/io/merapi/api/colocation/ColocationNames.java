package io.merapi.api.colocation;

/** The labels, annotations and resources of colocation. */
public final class ColocationNames {
  /** In millicores. */
  public static final String BATCH_CPU = "kubernetes.io/batch-cpu";

  public static final String BATCH_MEMORY = "kubernetes.io/batch-memory";

  // On a pod.
  public static final String QOS_LEVEL = "volcano.sh/qos-level";
  public static final String BURST = "volcano.sh/enable-quota-burst";
  public static final String BURST_TIME = "volcano.sh/quota-burst-time";

  // Labels of a node.
  public static final String COLOCATION = "volcano.sh/colocation";
  public static final String OVERSUBSCRIPTION = "volcano.sh/oversubscription";

  // Annotations of a node, by its operator.
  public static final String BANDWIDTH = "volcano.sh/network-bandwidth-rate";
  public static final String OVERSUBSCRIPTION_TYPES = "volcano.sh/oversubscription-types";

  /** On a node, by its agent: {@code true} while it takes no batch pod. */
  public static final String UNDER_PRESSURE = "volcano.sh/offline-job-evicting";

  /** On a node, by its agent: the state of each feature that is turned on. */
  public static final String STATUS = "merapi.io/colocation-status";

  /**
   * On a node, by its agent: what the last good configuration gave it, in the ConfigMap's format.
   */
  public static final String SETTINGS = "merapi.io/colocation-settings";

  private ColocationNames() {}
}
