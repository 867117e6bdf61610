package io.merapi.sandbox.simulator;

import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeConditionBuilder;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.NodeStatusBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Instant;

/** The status that a healthy kubelet would report for a node. */
final class NodeStatuses {
  private static final Quantity DEFAULT_PODS = new Quantity("110");

  private NodeStatuses() {}

  /** Ready, with the resources given. One that is in only one list is copied to the other. */
  static NodeStatus mend(NodeStatus given, Instant now) {
    NodeStatus status = new NodeStatusBuilder(given).build();
    status.getAllocatable().forEach(status.getCapacity()::putIfAbsent);
    status.getCapacity().putIfAbsent("pods", DEFAULT_PODS);
    status.getCapacity().forEach(status.getAllocatable()::putIfAbsent);
    if (status.getConditions().stream()
        .noneMatch(c -> isReadiness(c) && "True".equals(c.getStatus()))) {
      status.getConditions().removeIf(NodeStatuses::isReadiness);
      status.getConditions().add(ready(now));
    }
    return status;
  }

  private static boolean isReadiness(NodeCondition condition) {
    return "Ready".equals(condition.getType());
  }

  private static NodeCondition ready(Instant now) {
    return new NodeConditionBuilder()
        .withType("Ready")
        .withStatus("True")
        .withReason("KubeletReady")
        .withMessage("The node is simulated")
        .withLastHeartbeatTime(now.toString())
        .withLastTransitionTime(now.toString())
        .build();
  }
}
