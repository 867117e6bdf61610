package io.merapi.e2e.standby;

import io.merapi.e2e.fixture.Sandbox;
import io.merapi.sandbox.Component;
import java.util.List;

/** The processes of what would be one pod of the chart's Deployment. */
enum Replica {
  FIRST(Component.EXTENDER, Component.KUBE_SCHEDULER, "METRICS"),
  SECOND(Component.SECOND_EXTENDER, Component.SECOND_KUBE_SCHEDULER, "SECOND_METRICS");

  final Component extender;
  final Component kubeScheduler;
  private final String metrics;

  Replica(Component extender, Component kubeScheduler, String metrics) {
    this.extender = extender;
    this.kubeScheduler = kubeScheduler;
    this.metrics = metrics;
  }

  boolean leads(Sandbox sandbox) {
    return sandbox.metric(metrics, "merapi_leader").orElseThrow() == 1;
  }

  Replica other() {
    return this == FIRST ? SECOND : FIRST;
  }

  List<Component> components() {
    return List.of(extender, kubeScheduler);
  }
}
