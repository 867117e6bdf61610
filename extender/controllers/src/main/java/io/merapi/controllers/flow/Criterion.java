package io.merapi.controllers.flow;

import io.merapi.api.batch.JobPhase;
import java.math.BigDecimal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A test of a job's outcome. Every part that is given must hold.
 *
 * @param phases empty for any
 * @param failedAbove a percentage of the job's pods, as is {@code failedAtMost}
 */
record Criterion(
    Set<JobPhase> phases, @Nullable BigDecimal failedAbove, @Nullable BigDecimal failedAtMost) {
  static final Criterion ALWAYS = new Criterion(Set.of(), null, null);

  boolean matches(Outcome outcome) {
    return (phases.isEmpty() || phases.contains(outcome.phase()))
        && (failedAbove == null || outcome.failedAbove(failedAbove))
        && (failedAtMost == null || !outcome.failedAbove(failedAtMost));
  }
}
