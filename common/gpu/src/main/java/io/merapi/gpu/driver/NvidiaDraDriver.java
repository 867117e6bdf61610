package io.merapi.gpu.driver;

import io.merapi.gpu.host.WholeFiles;
import java.nio.file.Path;

/** The signs of NVIDIA's own DRA driver, which offers every card of its node. */
public final class NvidiaDraDriver {
  public static final String NAME = "gpu.nvidia.com";

  private NvidiaDraDriver() {}

  /** Whether it has left the CDI spec of a claim that it prepared. */
  public static boolean hasPreparedClaims(Path cdiFolder) {
    return WholeFiles.list(cdiFolder).stream()
        .anyMatch(file -> file.getFileName().toString().startsWith("k8s." + NAME + "-claim"));
  }
}
