package io.merapi.api.vgpu;

/** The node label that chooses which daemon offers a node's cards, and its values. */
public final class GpuMode {
  public static final String LABEL = "merapi.io/gpu-mode";

  /** Also the mode of a node without the label. */
  public static final String VGPU = "vgpu";

  public static final String MIG = "mig";
  public static final String DRA = "dra";

  private GpuMode() {}
}
