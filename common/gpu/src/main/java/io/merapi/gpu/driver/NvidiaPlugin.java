package io.merapi.gpu.driver;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.Metadata;
import io.merapi.api.Quantities;
import io.merapi.api.schema.Absent;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.kubelet.PodResources;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the cards that NVIDIA's own device plugin hands out, as whole cards, time slices or MIG
 * instances.
 */
public final class NvidiaPlugin {
  private static final String DEPLOY_LABEL = "nvidia.com/gpu.deploy.device-plugin";

  private NvidiaPlugin() {}

  /**
   * Why each card that it has cannot be offered again, by UUID. Where the kubelet cannot name all
   * the devices that the node counts, any card may be among them. That includes the five minutes
   * for which the kubelet waits for a plugin to come back.
   *
   * @param pods those on the node that have not ended
   */
  public static Map<String, String> claims(
      Node node, List<Pod> pods, List<Gpu> cards, PodResources kubelet) {
    // On a new node and after each upgrade, the driver is ready well before that plugin registers.
    if ("true".equals(Metadata.labels(node).get(DEPLOY_LABEL))) {
      return all(
          cards,
          "the GPU Operator gives it to NVIDIA's device plugin: label the node "
              + DEPLOY_LABEL
              + "=false");
    }
    Map<String, Long> counted = new TreeMap<>();
    Map<String, Quantity> capacity =
        node.getStatus() == null ? Map.of() : Absent.asEmpty(node.getStatus().getCapacity());
    capacity.forEach((resource, amount) -> {
      if (isItsResource(resource) && Quantities.amount(resource, amount) > 0) {
        counted.put(resource, Quantities.amount(resource, amount));
      }
    });
    if (counted.isEmpty() && pods.stream().noneMatch(NvidiaPlugin::asksForItsResources)) {
      return Map.of();
    }
    Map<String, Set<String>> devices = new TreeMap<>();
    try {
      devices.putAll(kubelet.allocatable());
      for (PodResources.Holding holding : kubelet.list()) {
        devices.computeIfAbsent(holding.resource(), _ -> new HashSet<>()).addAll(holding.ids());
      }
    } catch (IOException _) {
      return all(cards, reason(counted.keySet().stream().findFirst().orElse("nvidia.com/gpu")));
    }
    devices.keySet().removeIf(resource -> !isItsResource(resource));
    return claims(counted, devices, cards);
  }

  static Map<String, String> claims(
      Map<String, Long> counted, Map<String, Set<String>> devices, List<Gpu> cards) {
    // The kubelet does not say which card an instance is of, and that plugin would offer ours too.
    List<Gpu> inMigMode = cards.stream().filter(Gpu::mig).toList();
    Map<String, String> claims = new TreeMap<>();
    for (Map.Entry<String, Long> resource : counted.entrySet()) {
      if (devices.getOrDefault(resource.getKey(), Set.of()).size() < resource.getValue()) {
        if (!isInstances(resource.getKey())) {
          return all(cards, reason(resource.getKey()));
        }
        claims.putAll(all(inMigMode, reason(resource.getKey())));
      }
    }

    for (Map.Entry<String, Set<String>> resource : devices.entrySet()) {
      for (String id : resource.getValue()) {
        String card = id.replaceFirst("::.*", ""); // A time slice is UUID::NUMBER.
        if (card.startsWith("GPU-")) {
          claims.put(card, reason(resource.getKey()));
        } else if (card.startsWith("MIG-") || isInstances(resource.getKey())) {
          claims.putAll(all(inMigMode, reason(resource.getKey())));
        } else {
          return all(cards, reason(resource.getKey()));
        }
      }
    }
    return claims;
  }

  private static Map<String, String> all(List<Gpu> cards, String reason) {
    return cards.stream().collect(Collectors.toMap(Gpu::uuid, _ -> reason));
  }

  private static String reason(String resource) {
    return "NVIDIA's device plugin offers it as "
        + resource
        + ", and a card can have only one plugin";
  }

  private static boolean asksForItsResources(Pod pod) {
    return Stream.concat(
            pod.getSpec().getContainers().stream(),
            Absent.asEmpty(pod.getSpec().getInitContainers()).stream())
        .map(Container::getResources)
        .filter(Objects::nonNull)
        .flatMap(resources -> Absent.asEmpty(resources.getLimits()).entrySet().stream())
        .anyMatch(limit ->
            isItsResource(limit.getKey())
                && Quantities.amount(limit.getKey(), limit.getValue()) > 0);
  }

  /** Not the whole domain: NVIDIA's network plugins use it too. */
  private static boolean isItsResource(String resource) {
    return resource.equals("nvidia.com/gpu")
        || resource.equals("nvidia.com/gpu.shared")
        || isInstances(resource);
  }

  private static boolean isInstances(String resource) {
    return resource.startsWith("nvidia.com/mig-");
  }
}
