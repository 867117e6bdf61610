package io.merapi.api;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.merapi.api.schema.Absent;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a pod takes from its node, as the kubelet and kube-scheduler 1.34 count it. */
public final class PodRequests {
  private PodRequests() {}

  /** The pod's requests in the units of {@link Quantities}, sorted by name and without zeros. */
  public static Map<String, Long> of(Pod pod) {
    PodSpec spec = pod.getSpec();
    Tally total = ofContainers(pod);
    Tally.requested(spec.getResources())
        .values
        .forEach((resource, value) -> {
          if (isPodLevel(resource)) {
            total.values.put(resource, value);
          }
        });
    return total.add(Tally.of(spec.getOverhead())).rounded();
  }

  /** The larger of the running pod's needs and those of its hungriest start-up step. */
  private static Tally ofContainers(Pod pod) {
    Tally running = new Tally();
    Tally startUp = new Tally();
    for (Container container : Absent.asEmpty(pod.getSpec().getInitContainers())) {
      if ("Always".equals(container.getRestartPolicy())) {
        running.add(ofResizable(container, pod.getStatus()));
      } else {
        // It runs beside the sidecars listed before it, and only those.
        startUp.raiseTo(Tally.requested(container.getResources()).add(running));
      }
    }
    for (Container container : Absent.asEmpty(pod.getSpec().getContainers())) {
      running.add(ofResizable(container, pod.getStatus()));
    }
    return running.raiseTo(startUp);
  }

  /** During a resize a container holds the larger size, unless the kubelet has ruled that out. */
  private static Tally ofResizable(Container container, @Nullable PodStatus status) {
    Tally wanted = Tally.requested(container.getResources());
    if (status == null) {
      return wanted;
    }
    return Stream.concat(
            Absent.asEmpty(status.getContainerStatuses()).stream(),
            Absent.asEmpty(status.getInitContainerStatuses()).stream())
        .filter(
            actual -> container.getName().equals(actual.getName()) && actual.getResources() != null)
        .findFirst()
        .map(actual ->
            Tally.requested(actual.getResources())
                .raiseTo(Tally.of(actual.getAllocatedResources())))
        .map(held -> isResizeInfeasible(status) ? held : held.raiseTo(wanted))
        .orElse(wanted);
  }

  private static boolean isResizeInfeasible(PodStatus status) {
    return Absent.asEmpty(status.getConditions()).stream()
        .anyMatch(condition ->
            "PodResizePending".equals(condition.getType())
                && "Infeasible".equals(condition.getReason()));
  }

  private static boolean isPodLevel(String resource) {
    return resource.equals("cpu") || resource.equals("memory") || resource.startsWith("hugepages-");
  }

  /** Exact values, because Kubernetes rounds a pod's total and not its parts. */
  private static final class Tally {
    final Map<String, BigDecimal> values = new HashMap<>();

    static Tally requested(@Nullable ResourceRequirements resources) {
      return of(resources == null ? null : resources.getRequests());
    }

    static Tally of(@Nullable Map<String, Quantity> quantities) {
      Tally tally = new Tally();
      Absent.asEmpty(quantities)
          .forEach((resource, quantity) ->
              tally.values.put(resource, Quantities.exact(resource, quantity.toString())));
      return tally;
    }

    Tally add(Tally other) {
      other.values.forEach((resource, value) -> values.merge(resource, value, BigDecimal::add));
      return this;
    }

    Tally raiseTo(Tally other) {
      other.values.forEach((resource, value) -> values.merge(resource, value, BigDecimal::max));
      return this;
    }

    Map<String, Long> rounded() {
      Map<String, Long> amounts = new TreeMap<>();
      values.forEach((resource, value) -> {
        if (value.signum() != 0) {
          amounts.put(resource, Quantities.round(resource, value));
        }
      });
      return amounts;
    }
  }
}
