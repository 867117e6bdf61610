package io.merapi.cli.trace;

import java.util.List;
import java.util.Map;

/**
 * The jobs of one file, in its order.
 *
 * @param unusable how many rows were left out, by words that can follow "3 rows"
 */
public record Trace(List<TraceJob> jobs, Map<String, Integer> unusable) {
  /** Whether its pods need cards that can be shared and told apart. */
  public boolean needsCards() {
    return jobs.stream()
        .map(TraceJob::need)
        .anyMatch(need -> need.isShare() || !need.models().isEmpty());
  }
}
