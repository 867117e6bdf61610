package io.merapi.sandbox.cluster;

import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import java.util.TreeMap;

/** Resource lists written as {@code cpu=8,nvidia.com/gpu=2}. */
public final class Amounts {
  public static final String GPU = "nvidia.com/gpu";

  private Amounts() {}

  public static Map<String, String> parse(String amounts) {
    Map<String, String> parsed = new TreeMap<>();
    for (String amount : amounts.isEmpty() ? new String[0] : amounts.split(",", -1)) {
      String[] parts = amount.strip().split("=", -1);
      if (parts.length != 2) {
        throw new IllegalArgumentException("\"" + amount + "\" is not RESOURCE=AMOUNT");
      }
      parsed.put(parts[0], parts[1]);
    }
    return parsed;
  }

  public static Map<String, Quantity> quantities(String amounts) {
    Map<String, Quantity> quantities = new TreeMap<>();
    parse(amounts).forEach((resource, amount) -> quantities.put(resource, new Quantity(amount)));
    return quantities;
  }
}
