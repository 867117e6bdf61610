package io.merapi.engine.spec;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Amounts by resource name: millicores for {@code cpu}, whole units for everything else. */
public record Resources(Map<String, Long> amounts) {
  public static final String CPU = "cpu";
  public static final String MEMORY = "memory";
  public static final String PODS = "pods";

  /** What the colocation agent lends, in millicores and in bytes. */
  public static final String BATCH_CPU = "kubernetes.io/batch-cpu";

  public static final String BATCH_MEMORY = "kubernetes.io/batch-memory";

  public static final Resources NONE = new Resources(Map.of());

  private static final List<String> BINARY_SUFFIXES =
      List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");

  /** Sorts by name, so that neither decisions nor messages depend on hash order. */
  public Resources {
    amounts = Collections.unmodifiableSortedMap(new TreeMap<>(amounts));
  }

  public long of(String resource) {
    return amounts.getOrDefault(resource, 0L);
  }

  public Resources plus(Resources other) {
    Map<String, Long> sum = new TreeMap<>(amounts);
    other.amounts.forEach((name, amount) -> sum.merge(name, amount, Long::sum));
    return new Resources(sum);
  }

  /** Extended resources, such as {@code nvidia.com/gpu}, are those with a domain in their name. */
  public static boolean isExtended(String resource) {
    return resource.indexOf('/') >= 0;
  }

  /** An extended resource, unless it is only CPU or memory on loan. */
  public static boolean isDevice(String resource) {
    return isExtended(resource) && !isLent(resource);
  }

  public static boolean isLent(String resource) {
    return resource.equals(BATCH_CPU) || resource.equals(BATCH_MEMORY);
  }

  /** Whether it counts whole GPUs, of any maker, from a device plugin or through claims. */
  public static boolean isWholeGpus(String resource) {
    return resource.endsWith("/gpu") || resource.startsWith("deviceclass/gpu.");
  }

  /** An exact amount, as a person would write it in a manifest. */
  public static String format(String resource, long amount) {
    if (resource.equals(CPU)) {
      return amount % 1000 == 0 ? Long.toString(amount / 1000) : amount + "m";
    }
    boolean isBytes =
        resource.equals(MEMORY)
            || resource.equals(BATCH_MEMORY)
            || resource.equals("ephemeral-storage")
            || resource.startsWith("hugepages-")
            || resource.startsWith("memory.deviceclass/");
    int steps = isBytes && amount != 0 ? Long.numberOfTrailingZeros(amount) / 10 : 0;
    return (amount >> (10 * steps)) + BINARY_SUFFIXES.get(steps);
  }
}
