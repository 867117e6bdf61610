package io.merapi.server.consultation;

import io.merapi.translate.configuration.ExtenderSettings;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the service has said to a question, or what follows from its failure.
 *
 * @param obstacle why the asker must wait, as words that follow its name, or null
 * @param verdicts null if no node is ruled out
 * @param failed whether any call for it has failed
 */
record Answer(
    @Nullable String obstacle,
    @Nullable NodeVerdicts verdicts,
    Map<String, Double> scores,
    boolean failed) {
  static final Answer CONSENT = new Answer(null, null, Map.of(), false);

  static Answer awaited(ExtenderSettings settings) {
    return new Answer("waits for " + settings.title(), null, Map.of(), false);
  }

  /** The finding is words that can follow "which". */
  static Answer refusal(ExtenderSettings settings, String finding) {
    return new Answer(
        "waits for %s, which %s".formatted(settings.title(), finding), null, Map.of(), false);
  }

  static Answer after(CallFailure failure, ExtenderSettings settings) {
    String obstacle = "waits for %s: %s".formatted(settings.title(), failure.words());
    return new Answer(settings.ignorable() ? null : obstacle, null, Map.of(), true);
  }
}
