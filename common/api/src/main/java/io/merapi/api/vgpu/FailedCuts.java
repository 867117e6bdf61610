package io.merapi.api.vgpu;

import java.util.Map;

/**
 * The format of {@link VgpuNames#MIG_FAILURES}: a line for each pod whose MIG instance cannot be
 * created, with its UID, a colon, a space and the cause in words.
 */
public final class FailedCuts {
  private FailedCuts() {}

  public static String format(Map<String, String> causes) {
    return Fields.lines(causes);
  }

  /** Causes by the pod's UID. Lines of another form are skipped. */
  public static Map<String, String> parse(String text) {
    return Fields.byFirstWord(text);
  }
}
