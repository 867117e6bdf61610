package io.merapi.engine.eviction;

import io.merapi.engine.gang.Gang;
import java.util.List;
import java.util.Objects;

/** Says why a victim goes, in words that can follow "evicted". */
final class Grounds {
  private static final int NODES_SHOWN = 3;

  private Grounds() {}

  /** Takes the nodes that are kept for it, if it is moved. */
  static String describe(Victim victim, Gang winner, List<String> destinations) {
    String queue = Objects.requireNonNull(winner.queue()).name();
    String move =
        "to be moved to "
            + String.join(", ", destinations.subList(0, Math.min(NODES_SHOWN, destinations.size())))
            + (destinations.size() > NODES_SHOWN ? " and others" : "");
    return switch (victim.ground) {
      case PREEMPT ->
          "for %s, %s"
              .formatted(
                  winner.title(),
                  winner.priority() > victim.gang().priority()
                      ? "which has a higher priority"
                      : "whose minimum comes before surplus members");
      case RECLAIM ->
          "for %s of queue %s, as queue %s holds more than its share"
              .formatted(winner.title(), queue, victim.queue().name());
      case RECALL -> "for %s, whose reserved room it had borrowed".formatted(winner.title());
      case RELEASE ->
          "as its %s has lost members and could not be repaired in time"
              .formatted(victim.isWhole ? "gang" : "subgroup");
      case CARD_FAULT -> Casualties.explain(victim.members.getFirst());
      case MOVE -> "%s, so that %s can start".formatted(move, winner.title());
      case CONSOLIDATE -> move + ", so that the GPUs of a whole node or rack come free";
      case RESCHEDULE -> move + ", as the load of its node is high";
      case DRAIN -> "as the hours for which its node was lent have ended";
    };
  }
}
