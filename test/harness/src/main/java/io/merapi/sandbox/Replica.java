package io.merapi.sandbox;

import java.nio.file.Path;

/** The ports of what would be one pod of the chart's Deployment. */
record Replica(
    Port kubeScheduler,
    Port verbs,
    Port webhook,
    Port metrics,
    Port health,
    Port peer,
    Port dashboard) {
  static final Replica FIRST =
      new Replica(
          Port.KUBE_SCHEDULER,
          Port.EXTENDER,
          Port.WEBHOOK,
          Port.METRICS,
          Port.HEALTH,
          Port.PEER,
          Port.DASHBOARD);
  static final Replica SECOND =
      new Replica(
          Port.SECOND_KUBE_SCHEDULER,
          Port.SECOND_EXTENDER,
          Port.SECOND_WEBHOOK,
          Port.SECOND_METRICS,
          Port.SECOND_HEALTH,
          Port.SECOND_PEER,
          Port.SECOND_DASHBOARD);

  /** Its kube-scheduler's configuration. */
  Path configuration(Directory directory) {
    return directory.state(equals(FIRST) ? "kube-scheduler.yaml" : "second-kube-scheduler.yaml");
  }
}
