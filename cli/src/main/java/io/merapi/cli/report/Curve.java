package io.merapi.cli.report;

import io.merapi.cli.simulation.Outcome;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Means of a level that holds from each of its points to the next. */
final class Curve {
  private Curve() {}

  /** If no time passes, it is the last level. */
  static double meanOf(List<Outcome.Level> levels, ToDoubleFunction<Outcome.Level> value) {
    return levels.isEmpty() ? 0 : meansOf(levels, value, levels.getLast().at(), 1)[0];
  }

  /** Over so many equal spans from zero to the end. The last level holds for ever. */
  static double[] meansOf(
      List<Outcome.Level> levels, ToDoubleFunction<Outcome.Level> value, double end, int spans) {
    double[] means = new double[spans];
    if (end <= 0) {
      Arrays.fill(means, levels.isEmpty() ? 0 : value.applyAsDouble(levels.getLast()));
      return means;
    }
    for (int index = 0; index < levels.size(); index++) {
      double from = levels.get(index).at() * spans / end;
      double to = index + 1 < levels.size() ? levels.get(index + 1).at() * spans / end : spans;
      for (int span = (int) from; span < Math.min(to, spans); span++) {
        means[span] +=
            (Math.min(to, span + 1) - Math.max(from, span))
                * value.applyAsDouble(levels.get(index));
      }
    }
    return means;
  }
}
