package io.merapi.controllers.podgroup;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Pod;

/** Where a pod is in its life, as far as its group cares. */
enum Stage {
  WAITING,
  PLACED,
  /** Being deleted, and perhaps still on a node. */
  LEAVING,
  SUCCEEDED,
  FAILED;

  static Stage of(Pod pod) {
    if (pod.isMarkedForDeletion()) {
      return LEAVING;
    }
    String phase = pod.getStatus() == null ? null : pod.getStatus().getPhase();
    return switch (requireNonNullElse(phase, "")) {
      case "Succeeded" -> SUCCEEDED;
      case "Failed" -> FAILED;
      default -> requireNonNullElse(pod.getSpec().getNodeName(), "").isEmpty() ? WAITING : PLACED;
    };
  }

  boolean isLive() {
    return this == WAITING || this == PLACED;
  }
}
