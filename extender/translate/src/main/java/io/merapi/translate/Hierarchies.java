package io.merapi.translate;

import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.Queue;
import io.merapi.engine.spec.QueueSpec.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads the pair of annotations that give a queue its place under hierarchical DRF. */
final class Hierarchies {
  private static final int MAX_LEVELS = 32;
  private static final int MAX_WEIGHT = 65_535;

  private Hierarchies() {}

  /** The levels below the root; none if the annotations are absent or cannot be read. */
  static List<Level> of(Queue queue, Consumer<String> ignored) {
    List<String> names = stepsOf(queue, Names.HIERARCHY);
    List<String> weights = stepsOf(queue, Names.HIERARCHY_WEIGHTS);
    try {
      return levelsOf(names, weights, ignored);
    } catch (IllegalArgumentException unreadable) {
      ignored.accept(
          "%s and %s are ignored: %s"
              .formatted(Names.HIERARCHY, Names.HIERARCHY_WEIGHTS, unreadable.getMessage()));
      return List.of();
    }
  }

  private static List<Level> levelsOf(
      List<String> names, List<String> weights, Consumer<String> ignored) {
    if (names.size() != weights.size()) {
      throw new IllegalArgumentException(
          "they have %d and %d levels".formatted(names.size(), weights.size()));
    } else if (names.size() > MAX_LEVELS) {
      throw new IllegalArgumentException("they have more than %d levels".formatted(MAX_LEVELS));
    } else if (names.contains("")) {
      throw new IllegalArgumentException("a level has no name");
    }
    List<Level> levels = new ArrayList<>();
    // Volcano's webhook adds the root where it is left out.
    int first = names.indexOf(Queue.ROOT) == 0 ? 1 : 0;
    for (int index = first; index < names.size(); index++) {
      levels.add(new Level(names.get(index), weightOf(weights.get(index), ignored)));
    }
    return List.copyOf(levels);
  }

  private static int weightOf(String text, Consumer<String> ignored) {
    if (!text.matches("\\d{1,9}(\\.\\d{1,9})?")) {
      throw new IllegalArgumentException("%s is not a weight".formatted(Marks.quote(text)));
    }
    double exact = Double.parseDouble(text);
    int weight = Math.clamp(Math.round(exact), 1, MAX_WEIGHT);
    if (weight != exact) {
      ignored.accept(
          "%s in %s counts as %d, as weights are whole numbers from 1 to %d"
              .formatted(text, Names.HIERARCHY_WEIGHTS, weight, MAX_WEIGHT));
    }
    return weight;
  }

  private static List<String> stepsOf(Queue queue, String annotation) {
    return Metadata.annotation(queue, annotation).stream()
        .flatMap(path -> Stream.of(path.split("/", -1)))
        .map(String::strip)
        .toList();
  }
}
