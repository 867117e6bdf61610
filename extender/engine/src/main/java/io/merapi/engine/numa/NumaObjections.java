package io.merapi.engine.numa;

import io.merapi.engine.numa.Demand.Step;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.NumaWish;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Words that can follow "3 nodes with", for why a kubelet might refuse a pod. */
final class NumaObjections {
  private static final int MOST_LISTED = 4;

  private NumaObjections() {}

  /** What is wrong whatever the node has free, or null. */
  static @Nullable String toSettings(@Nullable NumaLayout layout, NumaWish wish) {
    String policy = wish.policy();
    String mismatch = policy == null ? null : mismatchOf(policy, layout);
    if (mismatch != null) {
      return mismatch + ", where the pod asks for topology policy " + policy;
    }
    if (layout != null && layout.cores().onlyWhole()) {
      int threads = layout.cores().threads();
      if (wish.containers().stream().anyMatch(container -> container.cpus() % threads != 0)) {
        return "full-pcpus-only, under which a container's cpu must be a multiple of " + threads;
      }
    }
    return null;
  }

  static String describe(Kubelet kubelet, Situation situation, Demand demand) {
    return "topology policy %s, %s"
        .formatted(kubelet.layout().alignment().policy(), causeOf(kubelet, situation, demand));
  }

  private static @Nullable String mismatchOf(String policy, @Nullable NumaLayout layout) {
    if (layout == null) {
      return "no Numatopology";
    }
    if (!layout.alignment().policy().equals(policy)) {
      return "topology policy " + layout.alignment().policy();
    }
    return layout.hasExclusiveCpus() ? null : "a CPU manager that is not static";
  }

  private static String causeOf(Kubelet kubelet, Situation situation, Demand demand) {
    for (Step step : demand.steps()) {
      if (step.sets().isEmpty()) {
        return describeMisfit(kubelet, step);
      }
    }
    Step refused =
        new Admission(
                kubelet.pools(),
                new Situation.Arrival(demand, false),
                situation.free(),
                new Effort(0))
            .run(false);
    if (refused != null) {
      return describeLack(demand, refused);
    }
    String needs =
        demand.steps().size() > MOST_LISTED
            ? demand.steps().size() + " containers"
            : demand.steps().stream()
                .map(NumaObjections::list)
                .collect(Collectors.joining(", then "));
    if (kubelet.judge(situation.joinedBy(demand, 1)) == Orders.Finding.TOO_MANY_ORDERS) {
      return "and too many ways of admission to be sure of NUMA nodes for " + needs;
    }
    return kubelet.judge(situation.withoutArrivals().joinedBy(demand, 1)) == Orders.Finding.SAFE
        ? "and NUMA nodes that are not sure to hold %s as well as the pods on their way there"
            .formatted(needs)
        : "and NUMA nodes that hold %s only if the kubelet chooses well and no pod ends meanwhile"
            .formatted(needs);
  }

  private static String describeMisfit(Kubelet kubelet, Step step) {
    Map<String, Integer> widths = new LinkedHashMap<>();
    step.amounts()
        .forEach((resource, amount) ->
            widths.put(amount + " " + resource, kubelet.widthOf(resource, amount)));
    if (kubelet.layout().alignment() == NumaLayout.Alignment.SINGLE_NUMA_NODE) {
      return "and no NUMA node that is large enough for " + list(step);
    }
    if (Set.copyOf(widths.values()).size() == 1) {
      return "and no %s large enough for %s, beside what is reserved or unhealthy"
          .formatted(numaNodes(Collections.max(widths.values())), list(step));
    }
    return widths.entrySet().stream()
        .map(width -> "%s on %d".formatted(width.getKey(), width.getValue()))
        .collect(
            Collectors.joining(
                " but ", "which needs the same NUMA nodes for all, and would put ", " of them"));
  }

  private static String describeLack(Demand demand, Step step) {
    String lack =
        "and no %s with %s free"
            .formatted(numaNodes(Integer.bitCount(step.sets().getFirst())), list(step));
    if (demand.steps().lastIndexOf(step) == 0) {
      return lack;
    }
    return lack
        + (demand.isChained()
            ? " where the kubelet would put the init container"
            : " after the pod's earlier containers");
  }

  private static String numaNodes(int width) {
    return width == 1 ? "NUMA node" : width + " NUMA nodes";
  }

  private static String list(Step step) {
    return step.amounts().entrySet().stream()
        .map(amount -> amount.getValue() + " " + amount.getKey())
        .collect(Collectors.joining(" and "));
  }
}
