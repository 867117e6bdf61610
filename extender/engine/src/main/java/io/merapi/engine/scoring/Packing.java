package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.QueueSpec.Placement;
import io.merapi.engine.spec.Resources;
import java.util.Map;

/**
 * Prefers the node that would be fullest, or else the emptiest. Either way it keeps pods that need
 * no device off idle devices.
 */
record Packing(ResourceIndex resources, Map<String, Integer> weights, Placement placement)
    implements NodeScore {
  /** Devices are what a cluster is short of, so they outweigh CPU and memory. */
  private static final int EXTENDED_RESOURCE_WEIGHT = 10;

  @Override
  public double of(Amounts request, Node node) {
    double fullness = 0;
    double totalWeight = 0;
    boolean wantsDevice = false;
    boolean hasIdleDevice = false;
    for (int resource = 0; resource < node.allocatable().size(); resource++) {
      String name = resources.nameOf(resource);
      boolean isDevice = resources.isDevice(resource);
      int weight = weights.getOrDefault(name, defaultWeightOf(name, isDevice));
      hasIdleDevice |= isDevice && weight > 0 && node.free(resource) > 0;
      if (node.allocatable().get(resource) > 0 && request.get(resource) > 0) {
        fullness += weight * Loads.fullness(node, resource, request);
        totalWeight += weight;
        wantsDevice |= isDevice;
      }
    }
    double liking =
        switch (placement) {
          case PACK -> totalWeight == 0 ? 0 : fullness / totalWeight;
          case SPREAD -> 1 - (totalWeight == 0 ? crowding(request, node) : fullness / totalWeight);
        };
    return liking - (hasIdleDevice && !wantsDevice ? 1 : 0);
  }

  /** Pods that ask for nothing can still be spread by their number. */
  private double crowding(Amounts request, Node node) {
    return Loads.fullness(node, resources.positionOf(Resources.PODS), request);
  }

  static int defaultWeightOf(String resource, boolean isDevice) {
    if (isDevice) {
      return EXTENDED_RESOURCE_WEIGHT;
    }
    return resource.equals(Resources.CPU)
            || resource.equals(Resources.MEMORY)
            || Resources.isLent(resource)
        ? 1
        : 0;
  }
}
