package io.merapi.engine.eviction;

import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.state.State;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Keeps a pod that replaced a rescheduled one from being moved back. Which pod that is cannot be
 * known, so all of its gang are pinned that have started since the gang was first rescheduled.
 */
final class Pins {
  /** The PodGroup's note is written after the eviction, by when the new pod may have started. */
  private static final long DELAY_OF_A_NOTE = 60_000;

  /** A Job that restarts has no PodGroup for a moment. */
  private static final long MEMORY_OF_THE_ABSENT = 60 * 60_000;

  private final State state;

  /** Until their PodGroups show it. That of a lone pod never does. */
  private final Map<GroupRef, Long> unnoted = new HashMap<>();

  Pins(State state) {
    this.state = state;
  }

  void noteRescheduled(Gang gang) {
    unnoted.putIfAbsent(gang.ref(), state.now());
  }

  /** Forgets what a PodGroup now shows, and the gangs that are long gone. */
  void review() {
    unnoted
        .entrySet()
        .removeIf(each -> {
          Gang gang = state.gangs().find(each.getKey());
          return gang == null
              ? each.getValue() + MEMORY_OF_THE_ABSENT < state.now()
              : gang.terms().rescheduledAt() != null;
        });
  }

  boolean hold(Member member) {
    Long noted = member.gang().terms().rescheduledAt();
    long since =
        (noted != null ? noted : unnoted.getOrDefault(member.gang().ref(), Long.MAX_VALUE))
            - DELAY_OF_A_NOTE;
    return Objects.requireNonNullElse(member.pod().spec().times().startedAt(), state.now())
        >= since;
  }
}
