package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Heat;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.ResourceStrategy;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The scores of {@code nodeorder} and {@code resource-strategy-fit} that go by amounts. */
final class Loads {
  private static final List<String> BALANCED =
      List.of(Resources.CPU, Resources.MEMORY, "nvidia.com/gpu");

  /** What Kubernetes takes a pod to use if it does not say, so that such pods spread too. */
  private static final long NOMINAL_MILLICORES = 100;

  private static final long NOMINAL_BYTES = 200L << 20;

  private final ResourceIndex resources;

  Loads(ResourceIndex resources) {
    this.resources = resources;
  }

  /** From 0 to 1, with the pod counted. A node that lacks the resource is full. */
  static double fullness(Node node, int resource, Amounts request) {
    return fractionOf(node, resource, node.used().get(resource) + request.get(resource));
  }

  double mostRequested(Amounts request, Node node) {
    return (nominalFullness(node, Resources.CPU, request, NOMINAL_MILLICORES)
            + nominalFullness(node, Resources.MEMORY, request, NOMINAL_BYTES))
        / 2;
  }

  double leastRequested(Amounts request, Node node) {
    return 1 - mostRequested(request, node);
  }

  /** By the measured load with the pod's estimate, or by requests where nothing is measured. */
  double leastUsed(Pod pod, Node node, LoadPolicy.Weights weights) {
    Heat.Load load =
        node.heat().measured() != null
            ? node.heat().expectedWith(pod)
            : new Heat.Load(
                nominalFullness(node, Resources.CPU, pod.request(), NOMINAL_MILLICORES),
                nominalFullness(node, Resources.MEMORY, pod.request(), NOMINAL_BYTES));
    return 1 - weights.meanOf(Math.min(1, load.cpu()), Math.min(1, load.memory()));
  }

  /** One less the standard deviation of how full the resources would be. */
  double balanced(Amounts request, Node node) {
    double sum = 0;
    double sumOfSquares = 0;
    int count = 0;
    boolean isAskedFor = false;
    for (String name : BALANCED) {
      int resource = resources.positionOf(name);
      boolean counts = request.get(resource) > 0 || !Resources.isExtended(name);
      if (counts && node.allocatable().get(resource) > 0) {
        double fullness = fullness(node, resource, request);
        sum += fullness;
        sumOfSquares += fullness * fullness;
        count++;
        isAskedFor |= request.get(resource) > 0;
      }
    }
    double mean = sum / count;
    return isAskedFor ? 1 - Math.sqrt(Math.max(0, sumOfSquares / count - mean * mean)) : 0;
  }

  /** A weighted mean over the requested resources that the strategy has an aim for. */
  NodeScore following(ResourceStrategy strategy) {
    Map<Integer, Optional<ResourceStrategy.Aim>> aims = new HashMap<>();
    return (request, node) -> {
      double sum = 0;
      double totalWeight = 0;
      for (int resource = 0; resource < request.size(); resource++) {
        Optional<ResourceStrategy.Aim> aim =
            aims.computeIfAbsent(
                resource, it -> Optional.ofNullable(strategy.aimFor(resources.nameOf(it))));
        if (request.get(resource) > 0 && aim.isPresent()) {
          double fullness = fullness(node, resource, request);
          sum += aim.get().weight() * (aim.get().packs() ? fullness : 1 - fullness);
          totalWeight += aim.get().weight();
        }
      }
      return totalWeight == 0 ? 0 : sum / totalWeight;
    };
  }

  /** The part of these resources, by weight, that a node does not have at all. */
  NodeScore avoiding(Map<String, Integer> scarce) {
    return (_, node) -> {
      double lacked = 0;
      double totalWeight = 0;
      for (Map.Entry<String, Integer> each : scarce.entrySet()) {
        boolean hasIt = node.allocatable().get(resources.positionOf(each.getKey())) > 0;
        lacked += hasIt ? 0 : each.getValue();
        totalWeight += each.getValue();
      }
      return totalWeight == 0 ? 0 : lacked / totalWeight;
    };
  }

  private double nominalFullness(Node node, String name, Amounts request, long nominal) {
    int resource = resources.positionOf(name);
    long pods = node.used().get(resources.positionOf(Resources.PODS));
    long used = Math.max(node.used().get(resource), pods * nominal);
    long asked = request.get(resource) > 0 ? request.get(resource) : nominal;
    return fractionOf(node, resource, used + asked);
  }

  private static double fractionOf(Node node, int resource, long amount) {
    long size = node.allocatable().get(resource);
    return amount >= size ? 1 : (double) amount / size;
  }
}
