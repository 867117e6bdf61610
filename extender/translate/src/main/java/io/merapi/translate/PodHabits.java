package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.Quantities;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.api.colocation.QosLevel;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.Habits;
import io.merapi.engine.spec.NodeRule;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads what a pod says of its way of running: its bursts, and whether it is batch work. */
final class PodHabits {
  private enum Rule implements NodeRule {
    NOT_UNDER_PRESSURE;

    @Override
    public @Nullable String objection(NodeSpec node) {
      return node.labels().containsKey(ColocationNames.UNDER_PRESSURE)
          ? "a pause on batch pods, as it is under pressure"
          : null;
    }
  }

  private PodHabits() {}

  /** Takes what the pod is counted as requesting. */
  static Habits of(Pod pod, Resources request) {
    return new Habits(
        burstOf(pod, Resources.CPU, request) + burstOf(pod, Resources.BATCH_CPU, request),
        burstOf(pod, Resources.MEMORY, request) + burstOf(pod, Resources.BATCH_MEMORY, request),
        asksToBeRevocable(pod) && Disruptions.of(pod, _ -> {}).preemptable());
  }

  static NodeRule nodeRuleOf(Pod pod, Resources request) {
    return QosLevel.isBatch(pod) || borrows(request) ? Rule.NOT_UNDER_PRESSURE : NodeRule.ANY_NODE;
  }

  static void explain(Pod pod, Consumer<String> ignored) {
    Metadata.annotation(pod, Names.REVOCABLE_ZONE)
        .filter(zone -> !zone.equals("*"))
        .map(zone ->
            "%s is %s, and not *, so the pod keeps off all revocable nodes"
                .formatted(Names.REVOCABLE_ZONE, Marks.quote(zone)))
        .ifPresent(ignored);
    QosLevel.faultIn(pod).ifPresent(ignored);
    List<Map<String, Quantity>> requests =
        Absent.asEmpty(pod.getSpec().getContainers()).stream()
            .filter(container -> container.getResources() != null)
            .map(container -> Absent.asEmpty(container.getResources().getRequests()))
            .toList();
    if (requests.stream()
        .map(each -> each.get(Resources.BATCH_CPU))
        .anyMatch(cpu -> cpu != null && cpu.toString().endsWith("m"))) {
      ignored.accept(
          "%s is counted in millicores: write 500, and not 500m".formatted(Resources.BATCH_CPU));
    }
    if (!QosLevel.isBatch(pod)
        && requests.stream()
            .anyMatch(each ->
                each.containsKey(Resources.BATCH_CPU)
                    || each.containsKey(Resources.BATCH_MEMORY))) {
      ignored.accept(
          "it asks for lent capacity without %s: BE, so its node cannot take that back"
              .formatted(ColocationNames.QOS_LEVEL));
    }
  }

  private static boolean borrows(Resources request) {
    return request.of(Resources.BATCH_CPU) > 0 || request.of(Resources.BATCH_MEMORY) > 0;
  }

  /** Here a pod must say that it is preemptable, though elsewhere that is the default. */
  private static boolean asksToBeRevocable(Pod pod) {
    return Metadata.annotation(pod, Names.REVOCABLE_ZONE)
        .map("*"::equals)
        .orElseGet(() ->
            Metadata.annotation(pod, Names.PREEMPTABLE).isPresent()
                || Metadata.labels(pod).containsKey(Names.PREEMPTABLE));
  }

  private static long burstOf(Pod pod, String resource, Resources request) {
    long limit = limitOf(pod.getSpec().getResources(), resource);
    if (limit == 0) {
      for (Container container : Absent.asEmpty(pod.getSpec().getContainers())) {
        limit += limitOf(container.getResources(), resource);
      }
    }
    return Math.max(0, limit - request.of(resource));
  }

  private static long limitOf(@Nullable ResourceRequirements resources, String resource) {
    Quantity limit = resources == null ? null : Absent.asEmpty(resources.getLimits()).get(resource);
    try {
      return limit == null ? 0 : Quantities.amount(resource, limit);
    } catch (IllegalArgumentException _) {
      return 0;
    }
  }
}
