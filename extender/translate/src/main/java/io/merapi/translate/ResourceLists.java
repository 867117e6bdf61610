package io.merapi.translate;

import io.merapi.api.Quantities;
import io.merapi.engine.spec.Resources;
import java.util.Map;
import java.util.Set;

/** Reads lists of amounts that users write. */
final class ResourceLists {
  private static final Set<String> NATIVE_RESOURCES =
      Set.of(Resources.CPU, Resources.PODS, "memory", "ephemeral-storage");

  private ResourceLists() {}

  /** Throws an {@link IllegalArgumentException} for an amount that is unreadable or negative. */
  static Resources parse(Map<String, String> quantities) {
    Map<String, Long> amounts = Quantities.amounts(quantities);
    amounts.forEach((resource, amount) -> {
      if (amount < 0) {
        throw new IllegalArgumentException(
            "%s: \"%s\" is negative".formatted(resource, quantities.get(resource)));
      }
    });
    return new Resources(amounts);
  }

  /** Whether Kubernetes itself defines the resource for nodes. */
  static boolean isNative(String resource) {
    return NATIVE_RESOURCES.contains(resource) || resource.startsWith("hugepages-");
  }
}
