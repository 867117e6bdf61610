package io.merapi.gpu.node;

import io.merapi.api.Metadata;
import io.merapi.gpu.mig.CardState;
import io.merapi.gpu.mig.Obstacle;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says when to reconcile one card. A sick card cannot be reset while NVML is open for any card, so
 * while the node has one, only real work is done.
 *
 * @param <T> what a daemon wants of the card, which is compared by {@code equals}
 */
public final class Tending<T> {
  private record Asked<T>(T wanted, Optional<String> mode) {}

  /** What was last asked of the card, if all of that is done. */
  private @Nullable Asked<T> settledFor;

  /** If so, it stays due until it is {@linkplain #done done}. */
  public boolean isDue(NodeSurvey survey, String card, T wanted) {
    boolean healthy = survey.gpus().healthy(card);
    if (healthy && !survey.gpus().faults().isEmpty() && asked(survey, wanted).equals(settledFor)) {
      return false;
    }
    reopen();
    return healthy;
  }

  /** The caller has nothing left to do. An instance that has yet to go keeps the card due. */
  public void done(NodeSurvey survey, T wanted, CardState state) {
    if (state.obstacles().stream().allMatch(each -> each.kind() == Obstacle.Kind.FOREIGN)) {
      settledFor = asked(survey, wanted);
    }
  }

  /** For work on the card out of turn, which may leave more to do. */
  public void reopen() {
    settledFor = null;
  }

  private Asked<T> asked(NodeSurvey survey, T wanted) {
    return new Asked<>(wanted, Metadata.annotation(survey.node(), MigModes.ANNOTATION));
  }
}
