package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ResourceQuotaSpec;
import io.merapi.api.Names;
import io.merapi.api.Quantities;
import io.merapi.api.schema.Absent;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.NamespaceSpec;
import io.merapi.engine.spec.Resources;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Describes a namespace whenever one of its ResourceQuotas changes. */
final class QuotaFeed {
  private static final String REQUESTS = "requests.";

  private record Reading(int weight, NamespaceSpec.Quota quota) {}

  private final Notices notices;
  private final Consumer<Event> events;
  private final Map<String, Map<String, Reading>> byNamespace = new HashMap<>();

  QuotaFeed(Notices notices, Consumer<Event> events) {
    this.notices = notices;
    this.events = events;
  }

  void put(ResourceQuota quota) {
    String name = quota.getMetadata().getName();
    ResourceQuotaSpec spec = Objects.requireNonNullElseGet(quota.getSpec(), ResourceQuotaSpec::new);
    Map<String, Long> hard = amountsOf(spec.getHard());
    Map<String, Long> used =
        quota.getStatus() == null ? Map.of() : amountsOf(quota.getStatus().getUsed());
    long weight = hard.getOrDefault(Names.NAMESPACE_WEIGHT, 1L);
    notices.update(
        quota,
        weight < 1 ? List.of(Names.NAMESPACE_WEIGHT + " is ignored, as it is below 1") : List.of());
    Reading reading =
        new Reading(
            Math.clamp(weight, 1, Integer.MAX_VALUE),
            new NamespaceSpec.Quota(name, isScoped(spec) ? Resources.NONE : leftOf(hard, used)));
    String namespace = quota.getMetadata().getNamespace();
    Map<String, Reading> readings = byNamespace.computeIfAbsent(namespace, _ -> new TreeMap<>());
    if (!reading.equals(readings.put(name, reading))) {
      describe(namespace);
    }
  }

  void remove(ResourceQuota quota) {
    String namespace = quota.getMetadata().getNamespace();
    byNamespace.computeIfPresent(
        namespace,
        (_, readings) -> {
          readings.remove(quota.getMetadata().getName());
          return readings.isEmpty() ? null : readings;
        });
    describe(namespace);
  }

  private void describe(String namespace) {
    Collection<Reading> readings = byNamespace.getOrDefault(namespace, Map.of()).values();
    events.accept(
        new Event.PutNamespace(
            new NamespaceSpec(
                namespace,
                readings.stream().mapToInt(Reading::weight).max().orElse(1),
                readings.stream()
                    .map(Reading::quota)
                    .filter(quota -> !quota.left().amounts().isEmpty())
                    .toList())));
  }

  /** Such a quota covers only some pods, and a group that has none yet cannot be matched. */
  private static boolean isScoped(ResourceQuotaSpec spec) {
    return !Absent.asEmpty(spec.getScopes()).isEmpty()
        || (spec.getScopeSelector() != null
            && !Absent.asEmpty(spec.getScopeSelector().getMatchExpressions()).isEmpty());
  }

  /** By the quota's own names, in the units of the resources that they stand for. */
  private static Map<String, Long> amountsOf(Map<String, Quantity> quantities) {
    Map<String, Long> amounts = new HashMap<>();
    Absent.asEmpty(quantities)
        .forEach((name, quantity) ->
            amounts.put(name, Quantities.amount(resourceOf(name).orElse(name), quantity)));
    return amounts;
  }

  private static Resources leftOf(Map<String, Long> hard, Map<String, Long> used) {
    Map<String, Long> left = new HashMap<>();
    hard.forEach((name, limit) -> {
      long room = Math.max(0, limit - used.getOrDefault(name, 0L));
      resourceOf(name).ifPresent(resource -> left.merge(resource, room, Math::min));
    });
    return new Resources(left);
  }

  /** The request that a name limits. Kubernetes limits an extended one only with the prefix. */
  private static Optional<String> resourceOf(String name) {
    if (name.equals("count/pods")) {
      return Optional.of(Resources.PODS);
    }
    boolean isPrefixed = name.startsWith(REQUESTS);
    String resource = isPrefixed ? name.substring(REQUESTS.length()) : name;
    return ResourceLists.isNative(resource) || (isPrefixed && Resources.isExtended(resource))
        ? Optional.of(resource)
        : Optional.empty();
  }
}
