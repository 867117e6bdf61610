package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.merapi.api.Metadata;
import io.merapi.api.Quantities;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.NumaWish;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a pod asks for that a kubelet may tie to NUMA nodes. */
final class PodNuma {
  static final String POLICY = "volcano.sh/numa-topology-policy";
  private static final String MIRROR = "kubernetes.io/config.mirror";
  private static final List<String> OF_QOS = List.of(Resources.CPU, "memory");

  /** More than any machine has, and small enough to be added up. */
  private static final int MOST_UNITS = 1 << 20;

  // Presumed until the first lists are whole, so that no pod is told otherwise by mistake.
  private boolean hasNumatopologies = true;

  /** Takes whether the cluster has any. Returns whether that is news. */
  boolean noteNumatopologies(boolean exist) {
    boolean isNews = exist != hasNumatopologies;
    hasNumatopologies = exist;
    return isNews;
  }

  NumaWish of(Pod pod, Consumer<String> ignored) {
    // A static pod has been admitted before it appears, and under another uid.
    if (Metadata.annotation(pod, MIRROR).isPresent()) {
      return NumaWish.NONE;
    }
    try {
      boolean isGuaranteed = isGuaranteed(pod);
      List<NumaWish.Container> containers =
          containersOf(pod, isGuaranteed && !hasPodLevelResources(pod));
      String policy = policyOf(pod, isGuaranteed, ignored);
      return containers.isEmpty() && policy == null
          ? NumaWish.NONE
          : new NumaWish(containers, policy);
    } catch (IllegalArgumentException _) {
      // Its reason for waiting names the amount that cannot be read.
      return NumaWish.NONE;
    }
  }

  private static List<NumaWish.Container> containersOf(Pod pod, boolean mayOwnCpus) {
    return Stream.concat(
            Absent.asEmpty(pod.getSpec().getInitContainers()).stream()
                .map(container ->
                    new NumaWish.Container(
                        amountsOf(container, mayOwnCpus),
                        !"Always".equals(container.getRestartPolicy()))),
            Absent.asEmpty(pod.getSpec().getContainers()).stream()
                .map(container -> new NumaWish.Container(amountsOf(container, mayOwnCpus), false)))
        .filter(container -> !container.amounts().isEmpty())
        .toList();
  }

  private static Map<String, Integer> amountsOf(Container container, boolean mayOwnCpus) {
    Map<String, Integer> amounts = new HashMap<>();
    limitsOf(container.getResources())
        .forEach((resource, quantity) -> {
          if (Resources.isDevice(resource)) {
            amounts.put(resource, bounded(Quantities.amount(resource, quantity)));
          } else if (mayOwnCpus && resource.equals(Resources.CPU)) {
            long millicores = Quantities.amount(resource, quantity);
            amounts.put(resource, millicores % 1000 == 0 ? bounded(millicores / 1000) : 0);
          }
        });
    amounts.values().removeIf(amount -> amount == 0);
    return Map.copyOf(amounts);
  }

  private @Nullable String policyOf(Pod pod, boolean isGuaranteed, Consumer<String> ignored) {
    String policy = Metadata.annotation(pod, POLICY).orElse("");
    if (policy.isEmpty() || policy.equals(NumaLayout.Alignment.NONE.policy())) {
      return null;
    }
    if (!isGuaranteed) {
      ignored.accept(POLICY + " is ignored: the pod is not of the Guaranteed class");
      return null;
    }
    if (!hasNumatopologies) {
      ignored.accept(POLICY + " has no effect: no node has a Numatopology");
      return null;
    }
    return policy;
  }

  private static boolean isGuaranteed(Pod pod) {
    String known = pod.getStatus() == null ? null : pod.getStatus().getQosClass();
    if (known != null) {
      return known.equals("Guaranteed");
    }
    return Stream.concat(
            Absent.asEmpty(pod.getSpec().getInitContainers()).stream(),
            Absent.asEmpty(pod.getSpec().getContainers()).stream())
        .map(Container::getResources)
        .allMatch(resources -> OF_QOS.stream().allMatch(name -> isGuaranteed(resources, name)));
  }

  private static boolean isGuaranteed(@Nullable ResourceRequirements resources, String name) {
    Quantity limit = limitsOf(resources).get(name);
    if (limit == null) {
      return false;
    }
    long amount = Quantities.amount(name, limit);
    return amount > 0
        && amount == Quantities.amount(name, requestsOf(resources).getOrDefault(name, limit));
  }

  /** The CPU manager passes over such pods. */
  private static boolean hasPodLevelResources(Pod pod) {
    ResourceRequirements resources = pod.getSpec().getResources();
    return !limitsOf(resources).isEmpty() || !requestsOf(resources).isEmpty();
  }

  private static Map<String, Quantity> limitsOf(@Nullable ResourceRequirements resources) {
    return Absent.asEmpty(resources == null ? null : resources.getLimits());
  }

  private static Map<String, Quantity> requestsOf(@Nullable ResourceRequirements resources) {
    return Absent.asEmpty(resources == null ? null : resources.getRequests());
  }

  private static int bounded(long units) {
    return Math.clamp(units, 0, MOST_UNITS);
  }
}
