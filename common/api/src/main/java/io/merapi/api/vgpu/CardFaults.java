package io.merapi.api.vgpu;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The format of {@link VgpuNames#FAULTS}: a line for each card that has failed, with its UUID, a
 * colon, a space and the fault in words. A card that is withdrawn for another cause has no line.
 */
public final class CardFaults {
  private CardFaults() {}

  public static String format(Map<String, String> faults) {
    return new TreeMap<>(faults)
        .entrySet().stream()
            .map(fault -> fault.getKey() + ": " + fault.getValue().replaceAll("\\s+", " "))
            .collect(Collectors.joining("\n"));
  }

  /** A fault without the closing note in brackets, by which its daemon will know of a reset. */
  public static String wordsOf(String fault) {
    int note = fault.lastIndexOf(" [");
    return note >= 0 && fault.endsWith("]") ? fault.substring(0, note) : fault;
  }

  /** Faults by UUID. Lines of another form are skipped. */
  public static Map<String, String> parse(String text) {
    Map<String, String> faults = new TreeMap<>();
    for (String line : Fields.entries(text, "\n")) {
      int colon = line.indexOf(':');
      if (colon > 0) {
        faults.put(line.substring(0, colon).strip(), line.substring(colon + 1).strip());
      }
    }
    return faults;
  }
}
