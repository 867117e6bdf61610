package io.merapi.api;

import io.fabric8.kubernetes.api.model.Pod;

/** Reads the phase of a pod. */
public final class PodPhases {
  private PodPhases() {}

  /** Whether it has succeeded or failed, so that none of its containers will start again. */
  public static boolean hasEnded(Pod pod) {
    String phase = pod.getStatus() == null ? null : pod.getStatus().getPhase();
    return "Succeeded".equals(phase) || "Failed".equals(phase);
  }
}
