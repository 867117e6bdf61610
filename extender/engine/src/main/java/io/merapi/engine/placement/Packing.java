package io.merapi.engine.placement;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.Resources;
import java.util.Map;

/** Prefers the node that would be fullest, and keeps pods that need no device off idle devices. */
public final class Packing implements NodeScore {
  /** Devices are what a cluster is short of, so they outweigh CPU and memory. */
  private static final int EXTENDED_RESOURCE_WEIGHT = 10;

  private final ResourceIndex resources;
  private final Map<String, Integer> weights;

  public Packing(ResourceIndex resources, Map<String, Integer> weights) {
    this.resources = resources;
    this.weights = weights;
  }

  @Override
  public double of(Amounts request, Node node) {
    double fullness = 0;
    double totalWeight = 0;
    boolean wantsDevice = false;
    boolean hasIdleDevice = false;
    for (int resource = 0; resource < node.allocatable().size(); resource++) {
      long size = node.allocatable().get(resource);
      String name = resources.nameOf(resource);
      boolean isDevice = Resources.isExtended(name);
      hasIdleDevice |= isDevice && node.free(resource) > 0;
      if (size > 0 && request.get(resource) > 0 && !name.equals(Resources.PODS)) {
        int weight = weights.getOrDefault(name, isDevice ? EXTENDED_RESOURCE_WEIGHT : 1);
        fullness +=
            weight
                * Math.min(1, (double) (node.used().get(resource) + request.get(resource)) / size);
        totalWeight += weight;
        wantsDevice |= isDevice;
      }
    }
    return (totalWeight == 0 ? 0 : fullness / totalWeight)
        - (hasIdleDevice && !wantsDevice ? 1 : 0);
  }
}
