package io.merapi.controllers.flow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Steps that run again and again, one round after another. */
record Loop(List<String> steps, int maxRounds, @Nullable Goal until) {
  /** What ends the loop early. */
  record Goal(String step, Criterion criterion) {}

  boolean judges(String step) {
    return until != null && until.step().equals(step);
  }
}
