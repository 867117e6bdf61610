package io.merapi.discovery.reader;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads which nodes' GPUs reach each other over NVLink. */
public final class NvLink {
  /** Set by NVIDIA's GPU feature discovery, to the cluster's UUID, a dot and the clique's id. */
  public static final String CLIQUE_LABEL = "nvidia.com/gpu.clique";

  /** A GPU whose NVLinks end within its own node gives this cluster. */
  private static final String NO_CLUSTER = "00000000-0000-0000-0000-000000000000";

  private NvLink() {}

  public static Fabric fabric(Map<String, String> domainsOfNodes) {
    Fabric.Builder fabric = new Fabric.Builder(Source.NVLINK);
    domainsOfNodes.forEach((node, domain) -> {
      if (!domain.isBlank() && !domain.startsWith(NO_CLUSTER)) {
        fabric.place(
            node, List.of(new Fabric.Place("nvlink", "nvlink-" + domain.toLowerCase(Locale.ROOT))));
      }
    });
    return fabric.build();
  }
}
