package io.merapi.api.vgpu;

import java.util.Map;

/**
 * The format of {@link VgpuNames#FAULTS}: a line for each card that has failed, with its UUID, a
 * colon, a space and the fault in words. A card that is withdrawn for another cause has no line.
 */
public final class CardFaults {
  private CardFaults() {}

  public static String format(Map<String, String> faults) {
    return Fields.lines(faults);
  }

  /** A fault without the closing note in brackets, by which its daemon will know of a reset. */
  public static String wordsOf(String fault) {
    int note = fault.lastIndexOf(" [");
    return note >= 0 && fault.endsWith("]") ? fault.substring(0, note) : fault;
  }

  /** Faults by UUID. Lines of another form are skipped. */
  public static Map<String, String> parse(String text) {
    return Fields.byFirstWord(text);
  }
}
