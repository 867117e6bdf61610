package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.DomainPacking;
import io.merapi.engine.topology.Domain;
import java.util.function.IntToLongFunction;

/** How much of a HyperNode is in use. */
public record DomainLoads(ResourceIndex resources, DomainPacking packing) {
  /** Whether the configuration weighs any resource itself. */
  public boolean hasWeights() {
    return !packing.weights().isEmpty();
  }

  /** From 0 to 1: a weighted mean over the resources that the request names. */
  public double fullnessOf(Domain domain, Amounts request) {
    double fullness = 0;
    double totalWeight = 0;
    for (int resource = 0; resource < request.size(); resource++) {
      long size = domain.size().get(resource);
      if (request.get(resource) > 0 && size > 0) {
        fullness += weightOf(resource) * (1 - (double) domain.free().get(resource) / size);
        totalWeight += weightOf(resource);
      }
    }
    return totalWeight == 0 ? 0 : fullness / totalWeight;
  }

  boolean isWhole(Domain domain) {
    return isWhole(domain.size(), domain.free()::get);
  }

  boolean isWhole(Node node) {
    return isWhole(node.allocatable(), node::free);
  }

  /** Daemons take some CPU of every node, so where there are devices, only those count. */
  private boolean isWhole(Amounts size, IntToLongFunction free) {
    boolean hasDevices = false;
    boolean usesDevices = false;
    boolean usesAnything = false;
    for (int resource = 0; resource < size.size(); resource++) {
      if (size.get(resource) > 0 && weightOf(resource) > 0) {
        boolean isDevice = resources.isDevice(resource);
        boolean isUsed = free.applyAsLong(resource) < size.get(resource);
        hasDevices |= isDevice;
        usesDevices |= isDevice && isUsed;
        usesAnything |= isUsed;
      }
    }
    return hasDevices ? !usesDevices : !usesAnything;
  }

  private int weightOf(int resource) {
    String name = resources.nameOf(resource);
    return packing
        .weights()
        .getOrDefault(name, Packing.defaultWeightOf(name, resources.isDevice(resource)));
  }
}
