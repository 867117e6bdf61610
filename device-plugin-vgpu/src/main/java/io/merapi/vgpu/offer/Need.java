package io.merapi.vgpu.offer;

/** What a node must have to offer cards. */
public enum Need {
  DRIVER,
  TOOLKIT,
  LIMITER,
  RUNTIME,
  KUBELET,
  SETTINGS,
  /** At least one that is sound and not excluded. */
  CARDS
}
