package io.merapi.dra.device;

/** The names that users meet. */
public final class DraNames {
  public static final String DRIVER = "gpu.merapi.io";

  /** NVIDIA's driver, and the domain of the attributes that its users select on. */
  public static final String NVIDIA = "gpu.nvidia.com";

  // What a share consumes. They have no domain, because a claim must spell them as the slice does.
  public static final String MEMORY = "memory";
  public static final String CORES = "cores";
  public static final String SHARES = "shares";

  /** The operator's node annotation that names the cards to be shared. */
  public static final String SHARED_CARDS = "merapi.io/shared-cards";

  private DraNames() {}
}
