package io.merapi.discovery.graph;

import java.util.Collection;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Keeps a warning to one short line, however many hosts it is about. */
public final class Warnings {
  private static final int MOST_NAMED = 10;

  private Warnings() {}

  /** The warning with a count and the first subjects in order, unless there are none. */
  public static Optional<String> about(String warning, Collection<String> subjects) {
    if (subjects.isEmpty()) {
      return Optional.empty();
    }
    SortedSet<String> all = new TreeSet<>(subjects);
    String named = all.stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
    String rest = all.size() > MOST_NAMED ? " and %d more".formatted(all.size() - MOST_NAMED) : "";
    return Optional.of("%s (%d): %s%s".formatted(warning, all.size(), named, rest));
  }
}
