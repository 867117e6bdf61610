package io.merapi.e2e.standby;

/** What a drill does to the cluster. */
enum Mishap {
  /** With pods on it, and another is added. */
  NODE_DELETED,
  /** Then the other kube-scheduler's calls must be passed on. */
  LEADERS_KUBE_SCHEDULER_KILLED,
  /** The extender and the kube-scheduler beside it, until the other replica has taken over. */
  LEADER_PAUSED,
  LEADER_KILLED,
  /** As in an upgrade. */
  LEADER_STOPPED,
  /** And started again at once, as the kubelet would. */
  LEADING_EXTENDER_KILLED,
  STANDBY_KILLED,
  API_SERVER_KILLED,
  /** The leader can then write all but its lease, and must write nothing. */
  RENEWALS_REFUSED
}
