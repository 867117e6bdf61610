package io.merapi.colocation;

import io.merapi.colocation.config.Kind;
import io.merapi.colocation.config.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Whether the node is too busy to lend, by each resource's high and low marks. */
final class Pressure {
  private final Duration patience;
  private final Map<Kind, Duration> timeAbove = new EnumMap<>(Kind.class);
  private final Set<Kind> pressed = EnumSet.noneOf(Kind.class);

  Pressure(Duration patience) {
    this.patience = patience;
  }

  /** For an earlier agent that left the node paused. */
  void inherit(Set<Kind> kinds) {
    pressed.addAll(kinds);
  }

  void note(Meter.Reading reading, Use allocatable, Settings settings) {
    for (Kind kind : Kind.values()) {
      Settings.Marks marks = settings.marksFor(kind);
      double percentage = 100.0 * reading.total().of(kind) / allocatable.of(kind);
      if (percentage > marks.high()) {
        timeAbove.merge(kind, reading.span(), Duration::plus);
      } else {
        timeAbove.remove(kind);
      }
      if (hasBeenAbove(kind, patience)) {
        pressed.add(kind);
      } else if (percentage <= marks.low()) {
        pressed.remove(kind);
      }
    }
  }

  void forget() {
    timeAbove.clear();
    pressed.clear();
  }

  /** The resources that have yet to come down to their low marks. */
  Set<Kind> pressed() {
    return Collections.unmodifiableSet(pressed);
  }

  /** The resource for which batch pods must go now. Memory is first, as it cannot be shared out. */
  Optional<Kind> dueForEviction() {
    return Stream.of(Kind.MEMORY, Kind.CPU)
        .filter(kind -> hasBeenAbove(kind, patience.multipliedBy(2)))
        .findFirst();
  }

  private boolean hasBeenAbove(Kind kind, Duration time) {
    return timeAbove.getOrDefault(kind, Duration.ZERO).compareTo(time) >= 0;
  }
}
