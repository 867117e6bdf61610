package io.merapi.engine.simulation;

/** What one run has beside gangs, queues and nodes that come, change and go. */
enum Flavour {
  /** HyperNodes that are cabled anew, with dead rails, and gangs with wishes and subgroups. */
  TOPOLOGY,
  INTER_POD_RULES,
  MIN_RESOURCES,
  /** Parents, sound or not, with guarantees, priorities and orderings. */
  QUEUE_TREE,
  NODE_GROUPS,
  /** Configurations other than the shipped one, which change as the engine runs. */
  POLICIES,
  /** Without reservations, brute force can say exactly what must start and who can be spared. */
  NO_RESERVATIONS,
  /** All that shields a pod from eviction. */
  PROTECTIONS,
  /** Estimates, deadlines and SLAs, with pods that end on time, early or late. */
  ESTIMATES,
  /** kube-scheduler refuses some pods some nodes, for reasons that the engine cannot see. */
  HIDDEN_RULES,
  /** Restarts, stalls, failed writes, ungated pods, refused evictions and victims that stay. */
  FAULTS,
  /** Watches fall behind, and repeat themselves. */
  LATE_EVENTS
}
