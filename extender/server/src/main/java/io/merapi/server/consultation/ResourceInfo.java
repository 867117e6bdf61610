package io.merapi.server.consultation;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.Quantities;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.Resources;
import io.merapi.translate.Pods;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Amounts, on their way to becoming Volcano's {@code Resource}. */
final class ResourceInfo {
  private final Map<String, Double> amounts = new TreeMap<>();

  /** An unreadable amount counts as none, as it does for the engine. */
  static ResourceInfo of(@Nullable Map<String, Quantity> quantities) {
    ResourceInfo info = new ResourceInfo();
    Absent.asEmpty(quantities)
        .forEach((resource, quantity) -> {
          try {
            info.amounts.put(resource, (double) Quantities.amount(resource, quantity));
          } catch (IllegalArgumentException _) {
            // The translator reports it on the node.
          }
        });
    return info;
  }

  static ResourceInfo requestedBy(Pod pod) {
    ResourceInfo info = new ResourceInfo();
    try {
      Pods.requestOf(pod)
          .amounts()
          .forEach((resource, amount) -> info.amounts.put(resource, (double) amount));
    } catch (IllegalArgumentException _) {
      info.amounts.put(Resources.PODS, 1.0);
    }
    return info;
  }

  void add(ResourceInfo other) {
    other.amounts.forEach((resource, amount) -> amounts.merge(resource, amount, Double::sum));
  }

  void subtract(ResourceInfo other) {
    other.amounts.forEach((resource, amount) -> amounts.merge(resource, -amount, Double::sum));
  }

  boolean isBestEffort() {
    return amounts.entrySet().stream()
        .allMatch(each -> each.getValue() == 0 || each.getKey().equals(Resources.PODS));
  }

  int pods() {
    return amounts.getOrDefault(Resources.PODS, 0.0).intValue();
  }

  ObjectNode toJson() {
    return toJson(0);
  }

  /** Volcano counts everything in thousandths, except memory and pods. */
  ObjectNode toJson(int maxTaskNum) {
    ObjectNode json =
        Requests.object()
            .put("MilliCPU", amounts.getOrDefault(Resources.CPU, 0.0))
            .put("Memory", amounts.getOrDefault("memory", 0.0))
            .put("MaxTaskNum", maxTaskNum);
    ObjectNode scalars = json.putObject("ScalarResources");
    amounts.forEach((resource, amount) -> {
      if (!resource.equals(Resources.CPU) && !resource.equals("memory")) {
        scalars.put(resource, resource.equals(Resources.PODS) ? amount : amount * 1000);
      }
    });
    return json;
  }
}
