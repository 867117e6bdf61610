package io.merapi.engine.planner;

import io.merapi.engine.cluster.Changes;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that has changed during one round of turns, and which triggers that fires as things stand.
 */
final class News {
  private final Changes changes = new Changes();
  private Map<Trigger, Boolean> answers = new HashMap<>();

  /** Call after each turn too, even if it has changed nothing in the ledger. */
  void add(@Nullable Changes more) {
    if (more != null) {
      changes.freedNodes().addAll(more.freedNodes());
      changes.changedNodes().addAll(more.changedNodes());
      changes.movedCensuses().addAll(more.movedCensuses());
    }
    answers = new HashMap<>();
  }

  boolean fires(Trigger trigger) {
    return answers.computeIfAbsent(trigger, _ -> trigger.hasFired(changes));
  }
}
