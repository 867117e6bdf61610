package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Quantity;
import io.merapi.api.Quantities;
import io.merapi.api.numa.Numatopology;
import io.merapi.api.schema.Absent;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Describes Numatopologies as they change, and again when a node's devices fall ill or recover. */
final class NumaFeed {
  private final Notices notices;
  private final Consumer<Event> events;
  private final Set<String> names = new HashSet<>();
  private final Map<String, Numatopology> lastReadable = new HashMap<>();
  private final Map<String, Map<String, Integer>> unhealthy = new HashMap<>();

  NumaFeed(Notices notices, Consumer<Event> events) {
    this.notices = notices;
    this.events = events;
  }

  /** Whether the cluster has no Numatopology, not even a broken one. */
  boolean isEmpty() {
    return names.isEmpty();
  }

  /** An old report is safe to go by, as every pod that it does not count is allowed for. */
  void put(Numatopology topology) {
    names.add(topology.getMetadata().getName());
    try {
      notices.update(topology, describe(topology).unmodelled());
      lastReadable.put(topology.getMetadata().getName(), topology);
    } catch (IllegalArgumentException fault) {
      notices.update(topology, List.of("this Numatopology is ignored: " + fault.getMessage()));
    }
  }

  void remove(String name) {
    names.remove(name);
    lastReadable.remove(name);
    events.accept(new Event.RemoveNuma(name));
  }

  void describeNode(String name, @Nullable Node node) {
    Map<String, Integer> now = node == null ? Map.of() : unhealthyOn(node);
    Map<String, Integer> before = now.isEmpty() ? unhealthy.remove(name) : unhealthy.put(name, now);
    Numatopology topology = lastReadable.get(name);
    if (topology != null && !now.equals(Objects.requireNonNullElse(before, Map.of()))) {
      var _ = describe(topology);
    }
  }

  private NumaReading describe(Numatopology topology) {
    String name = topology.getMetadata().getName();
    NumaReading reading = new NumaReading(topology);
    events.accept(new Event.PutNuma(name, reading.report(unhealthy.getOrDefault(name, Map.of()))));
    return reading;
  }

  private static Map<String, Integer> unhealthyOn(Node node) {
    Map<String, Integer> counts = new HashMap<>();
    if (node.getStatus() != null) {
      Map<String, Quantity> healthy = Absent.asEmpty(node.getStatus().getAllocatable());
      Absent.asEmpty(node.getStatus().getCapacity())
          .forEach((resource, all) -> {
            if (Resources.isExtended(resource)) {
              counts.put(
                  resource, countBetween(resource, healthy.getOrDefault(resource, all), all));
            }
          });
      counts.values().removeIf(count -> count == 0);
    }
    return counts;
  }

  private static int countBetween(String resource, Quantity healthy, Quantity all) {
    try {
      return Math.clamp(
          Quantities.amount(resource, all) - Quantities.amount(resource, healthy),
          0,
          Integer.MAX_VALUE);
    } catch (IllegalArgumentException _) {
      // No device plugin has written such an amount.
      return 0;
    }
  }
}
