package io.merapi.engine.spec;

import java.util.List;
import java.util.Set;

/**
 * Which of a gang's tasks would like to share nodes. A set of one task is about its own pods, and a
 * larger set is about the pods of different tasks.
 *
 * @param order the tasks that choose their nodes first
 */
public record TaskTopology(
    List<Set<String>> together, List<Set<String>> apart, List<String> order) {
  public static final TaskTopology NONE = new TaskTopology(List.of(), List.of(), List.of());
}
