package io.merapi.server.consultation;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.translate.Pods;
import java.util.Objects;

/** Those of Volcano's task states that a service can be shown here, with their numbers. */
enum TaskStatus {
  PENDING(1),
  ALLOCATED(2),
  BOUND(16),
  RUNNING(32),
  RELEASING(64),
  SUCCEEDED(128),
  FAILED(256),
  UNKNOWN(512);

  private final int code;

  TaskStatus(int code) {
    this.code = code;
  }

  static TaskStatus of(Pod pod) {
    String phase = pod.getStatus() == null ? null : pod.getStatus().getPhase();
    boolean terminating = pod.getMetadata().getDeletionTimestamp() != null;
    return switch (Objects.requireNonNullElse(phase, "Pending")) {
      case "Pending" -> terminating ? RELEASING : Pods.nodeOf(pod) == null ? PENDING : BOUND;
      case "Running" -> terminating ? RELEASING : RUNNING;
      case "Succeeded" -> SUCCEEDED;
      case "Failed" -> FAILED;
      default -> UNKNOWN;
    };
  }

  int code() {
    return code;
  }

  boolean hasEnded() {
    return this == SUCCEEDED || this == FAILED;
  }

  boolean countsAsAllocated() {
    return this == ALLOCATED || this == BOUND || this == RUNNING;
  }
}
