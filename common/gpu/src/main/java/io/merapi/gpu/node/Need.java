package io.merapi.gpu.node;

/** What a node must have to offer cards. */
public enum Need {
  DRIVER,
  TOOLKIT,
  LIMITER,
  RUNTIME,
  KUBELET,
  SETTINGS,
  /** That its label names this daemon's mode. */
  OWNERSHIP,
  /** That the kubelet has forgotten Volcano's device plugin. */
  HANDOVER,
  /** At least one that is sound and not excluded. */
  CARDS
}
