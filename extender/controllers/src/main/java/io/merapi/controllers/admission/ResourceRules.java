package io.merapi.controllers.admission;

import io.merapi.api.Quantities;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The rules for quantities, and for requests beside limits. */
final class ResourceRules {
  static final String CPU = "cpu";
  static final long ONE_CPU = 1000;

  private static final Set<String> UNPREFIXED = Set.of(CPU, "memory", "ephemeral-storage");

  private ResourceRules() {}

  /** Of a container, or of a pod as a whole. */
  static void check(Field resources, Findings findings) {
    Field requests = resources.at("requests");
    Field limits = resources.at("limits");
    Map<String, Long> most = amounts(limits, findings);
    amounts(requests, findings)
        .forEach((resource, request) -> {
          Long limit = most.get(resource);
          String path = requests.entry(resource).path();
          String limitText = limits.entry(resource).text();
          if (isExtended(resource) && !limits.entry(resource).isPresent()) {
            findings.fault(limits.entry(resource).path(), "must be set, and equal the request");
          } else if (limit != null && isExtended(resource) && !request.equals(limit)) {
            findings.fault(path, "must be equal to %s limit of %s".formatted(resource, limitText));
          } else if (limit != null && request > limit) {
            findings.fault(
                path,
                "must be less than or equal to %s limit of %s".formatted(resource, limitText));
          }
        });
  }

  /** Empty, and with a fault, if it is no quantity that the resource can have. */
  static Optional<Long> amount(String path, String resource, String text, Findings findings) {
    try {
      long thousandths = Quantities.amount(CPU, text);
      if (thousandths < 0) {
        findings.fault(
            path, "Invalid value: \"%s\": must be greater than or equal to 0".formatted(text));
      } else if ((isExtended(resource) || resource.equals("pods"))
          && thousandths % 1000 != 0
          && thousandths != Long.MAX_VALUE) {
        findings.fault(path, "Invalid value: \"%s\": must be an integer".formatted(text));
      } else {
        return Optional.of(Quantities.amount(resource, text));
      }
    } catch (IllegalArgumentException _) {
      findings.fault(path, "\"%s\" is not a quantity such as 8, 500m or 64Gi".formatted(text));
    }
    return Optional.empty();
  }

  private static Map<String, Long> amounts(Field list, Findings findings) {
    Map<String, Long> amounts = new TreeMap<>();
    for (String resource : list.keys()) {
      Field quantity = list.entry(resource);
      if (!resource.contains("/")
          && !UNPREFIXED.contains(resource)
          && !resource.startsWith("hugepages-")) {
        findings.fault(
            quantity.path(), "must be a standard resource, or have a prefix as nvidia.com/gpu has");
      } else if (quantity.value().isString() || quantity.value().isNumber()) {
        amount(quantity.path(), resource, quantity.text().strip(), findings)
            .ifPresent(amount -> amounts.put(resource, amount));
      }
    }
    return amounts;
  }

  private static boolean isExtended(String resource) {
    return resource.contains("/") && !resource.contains("kubernetes.io/");
  }
}
