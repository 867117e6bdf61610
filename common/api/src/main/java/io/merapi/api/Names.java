package io.merapi.api;

import java.util.List;

/** The names of annotations, labels and scheduling gates. */
public final class Names {
  /** The scheduling gate that a pod carries until its gang is placed. */
  public static final String GANG_GATE = "merapi.io/gang";

  /** On a pod or a queue: {@code direct} or {@code extender}. */
  public static final String LANE = "merapi.io/lane";

  /** On a pod that admission has moved to the other lane: the scheduler that it had named. */
  public static final String REQUESTED_SCHEDULER = "merapi.io/requested-scheduler";

  /** On a pod: its PodGroup. */
  public static final String GROUP_NAME = "scheduling.k8s.io/group-name";

  /**
   * On a pod or a PodGroup: the group name that Merapi chose. It tells our choice from a user's,
   * and so lets ours be revised when a pod is copied or adopted.
   */
  public static final String AUTOMATIC_GROUP = "merapi.io/automatic-group";

  /** On a pod, its owner or its namespace: the queue of the automatic PodGroup. */
  public static final String QUEUE_NAME = "scheduling.volcano.sh/queue-name";

  /** On a pod's owner or the pod: the minimum of the automatic PodGroup. */
  public static final String GROUP_MIN_MEMBER = "scheduling.volcano.sh/group-min-member";

  /** On a PodGroup: why it may never have enough members. It is added to the reason for waiting. */
  public static final String WAITING_HINT = "merapi.io/waiting-hint";

  /** An automatic PodGroup inherits the annotations of its owner that start with this. */
  public static final String VOLCANO_PREFIX = "volcano.sh/";

  /** On a pod, as annotation or else label: its task, for {@code minTaskMember}. */
  public static final String TASK_SPEC = "volcano.sh/task-spec";

  /** On a pod: its rank within the group, in place of its priority. */
  public static final String TASK_PRIORITY = "volcano.sh/task-priority";

  /** On a pod: {@code networkTopology.mode} of the automatic PodGroup. */
  public static final String TOPOLOGY_MODE = "volcano.sh/network-topology-mode";

  /** On a pod: {@code networkTopology.highestTierAllowed} of the automatic PodGroup. */
  public static final String TOPOLOGY_HIGHEST_TIER = "volcano.sh/network-topology-highest-tier";

  // Limits on eviction, which an automatic PodGroup takes over from its pods.
  public static final String PREEMPTABLE = "volcano.sh/preemptable";
  public static final String COOLDOWN_TIME = "volcano.sh/cooldown-time";
  public static final String REVOCABLE_ZONE = "volcano.sh/revocable-zone";
  public static final String MIN_AVAILABLE = "volcano.sh/jdb-min-available";
  public static final String MAX_UNAVAILABLE = "volcano.sh/jdb-max-unavailable";

  /** On a PodGroup: how long it expects to run, as a Go duration. */
  public static final String RUNNING_ESTIMATE = "merapi.io/running-estimate";

  /** On a PodGroup: how long it may wait. The name without the prefix is Volcano's older one. */
  public static final String SLA_WAITING_TIME = "volcano.sh/sla-waiting-time";

  public static final String BARE_SLA_WAITING_TIME = "sla-waiting-time";

  /**
   * On a pod, from its Binding: the uids, with commas, of the PodGroups in whose reserved room it
   * may run until they can start.
   */
  public static final String BORROWED_FROM = "merapi.io/borrowed-from";

  /** Like {@link #BORROWED_FROM}, for room that the pod may keep until its expected end. */
  public static final String BACKFILLED_BEFORE = "merapi.io/backfilled-before";

  /** On a PodGroup, written by the extender: the nodes that are reserved for it. */
  public static final String RESERVED_NODES = "merapi.io/reserved-nodes";

  /** On a PodGroup, written by the extender: when its reserved nodes are expected to be free. */
  public static final String ESTIMATED_START = "merapi.io/estimated-start";

  /**
   * On a PodGroup and its Job, written by the extender: when it last evicted pods of it, and why.
   */
  public static final String LAST_EVICTED = "merapi.io/last-evicted";

  /** On a PodGroup and its Job, written by the extender: when it first moved a pod for load. */
  public static final String RESCHEDULED_AT = "merapi.io/rescheduled-at";

  /** On a pod: whether its controller will make it again after a move, and not count that. */
  public static final String RESTARTABLE = "merapi.io/restartable";

  // On a queue: its path and the weights along it for hierarchical DRF, both with slashes.
  public static final String HIERARCHY = "volcano.sh/hierarchy";
  public static final String HIERARCHY_WEIGHTS = "volcano.sh/hierarchy-weights";

  /** On a queue: its limits in each node group, as JSON. */
  public static final String NODE_GROUP_LIMITS = "volcano.sh/nodegroup-resource-limits";

  /** On a queue: {@code priority}, {@code fair-share} or {@code fifo}. */
  public static final String ORDERING = "merapi.io/ordering";

  /** On a queue: {@code pack} or {@code spread}. */
  public static final String PLACEMENT = "merapi.io/placement";

  /** On a queue: {@code false} keeps its jobs from evicting each other. */
  public static final String PREEMPT_WITHIN = "merapi.io/preempt-within";

  /** In a ResourceQuota's {@code spec.hard}: the weight of its namespace. */
  public static final String NAMESPACE_WEIGHT = "volcano.sh/namespace.weight";

  // On a PodGroup: the tasks that would like to share nodes, those that would not, and their order.
  public static final String TASK_AFFINITY = "volcano.sh/task-topology-affinity";
  public static final String TASK_ANTI_AFFINITY = "volcano.sh/task-topology-anti-affinity";
  public static final String TASK_ORDER = "volcano.sh/task-topology-task-order";

  // On a pod: whether to pack or spread it, and by which resources.
  public static final String STRATEGY_TYPE = "volcano.sh/resource-strategy-scoring-type";
  public static final String STRATEGY_WEIGHTS = "volcano.sh/resource-strategy-weight";

  /** A node's label: whether it may be taken back, whatever its provider's labels say. */
  public static final String SPOT = "merapi.io/spot";

  /** On a pod, as label or else annotation: its index in its task. The first that it has counts. */
  public static final List<String> RANKS =
      List.of(
          "volcano.sh/task-index",
          "batch.kubernetes.io/job-completion-index",
          "training.kubeflow.org/replica-index",
          "leaderworkerset.sigs.k8s.io/worker-index",
          "apps.kubernetes.io/pod-index");

  /** On a HyperNode: those of its nodes that have lost a rail, by name, with commas. */
  public static final String DEAD_RAILS = "merapi.io/dead-rails";

  /**
   * On a HyperNode, from an operator: its source's shrunken result is true, and may be published.
   */
  public static final String ACCEPT_SHRINK = "merapi.io/accept-shrink";

  // On a node, written by topology discovery's per-node mode.
  public static final String LLDP_NEIGHBOURS = "merapi.io/lldp-neighbours";
  public static final String NVLINK_DOMAIN = "merapi.io/nvlink-domain";

  private Names() {}
}
