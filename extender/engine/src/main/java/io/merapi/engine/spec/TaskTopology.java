package io.merapi.engine.spec;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which of a gang's tasks would like to share nodes. A set of one task is about its own pods, and a
 * larger set is about the pods of different tasks.
 *
 * @param order the tasks that go first
 */
public record TaskTopology(
    List<Set<String>> together, List<Set<String>> apart, List<String> order) {
  public static final TaskTopology NONE = new TaskTopology(List.of(), List.of(), List.of());

  public boolean keepsTogether(String task, String other) {
    return relates(together, task, other);
  }

  public boolean keepsApart(String task, String other) {
    return relates(apart, task, other);
  }

  public boolean hasWishesFor(String task) {
    return Stream.concat(together.stream(), apart.stream()).anyMatch(set -> set.contains(task));
  }

  /** The listed tasks in their order, and then all others alike. */
  public Comparator<String> asListed() {
    return Comparator.comparingInt(
        task -> order.contains(task) ? order.indexOf(task) : order.size());
  }

  /**
   * After the listed tasks come those whose own pods keep apart, so that the rest can join them.
   */
  public Comparator<String> firstToChoose() {
    return asListed()
        .thenComparing(task -> !keepsApart(task, task))
        .thenComparing(task -> together.stream().noneMatch(set -> set.contains(task)));
  }

  private static boolean relates(List<Set<String>> sets, String task, String other) {
    return sets.stream()
        .anyMatch(set ->
            set.contains(task) && set.contains(other) && task.equals(other) == (set.size() == 1));
  }
}
