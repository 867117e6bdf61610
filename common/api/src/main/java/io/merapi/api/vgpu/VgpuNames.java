package io.merapi.api.vgpu;

/** The annotations that GPU sharing uses. */
public final class VgpuNames {
  /** On a node: its {@link Card}s. */
  public static final String REGISTER = "volcano.sh/node-vgpu-register";

  /** On a node: its {@link CardLinks}. */
  public static final String LINKS = "merapi.io/gpu-links";

  /** On a node: its {@link CardFaults}. */
  public static final String FAULTS = "merapi.io/gpu-faults";

  /** On a node: why its daemon offers no card, in words. */
  public static final String PROBLEM = "merapi.io/gpu-problem";

  /** On a node: what its DRA driver does not offer for want of a feature gate. */
  public static final String FALLBACK = "merapi.io/gpu-fallback";

  /** On a node: its {@link MigLayouts}. */
  public static final String MIG_LAYOUTS = "merapi.io/mig-layouts";

  /** On a node: its {@link FailedCuts}. */
  public static final String MIG_FAILURES = "merapi.io/mig-failures";

  /** On a pod, from its Binding: its {@link Grants}. */
  public static final String GRANTS = "volcano.sh/vgpu-ids-new";

  /** On a pod, from its Binding: the node whose cards the grants name. */
  public static final String GRANT_NODE = "volcano.sh/vgpu-node";

  // On a pod, by its author: which cards will do. The first four hold lists with commas.
  public static final String USE_UUIDS = "volcano.sh/vgpu-use-gpuuuid";
  public static final String AVOID_UUIDS = "volcano.sh/vgpu-nouse-gpuuuid";
  public static final String USE_MODELS = "nvidia.com/use-gputype";
  public static final String AVOID_MODELS = "nvidia.com/nouse-gputype";
  public static final String MODE = "volcano.sh/vgpu-mode";

  /** On a pod: {@code spread} keeps it off the cards of its PodGroup's other members. */
  public static final String GROUP_POLICY = "volcano.sh/vgpu-podgroup-policy";

  private VgpuNames() {}
}
