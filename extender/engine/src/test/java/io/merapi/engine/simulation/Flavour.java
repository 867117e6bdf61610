package io.merapi.engine.simulation;

/** What one run has beside gangs, queues and nodes that come, change and go. */
enum Flavour {
  TOPOLOGY,
  INTER_POD_RULES,
  MIN_RESOURCES,
  /** kube-scheduler refuses some pods some nodes, for reasons that the engine cannot see. */
  HIDDEN_RULES,
  /** Restarts, stalls, failed writes and ungated pods. */
  FAULTS
}
