package io.merapi.translate;

import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.engine.spec.TaskTopology;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a PodGroup's task topology, from annotations such as {@code ps,worker;chief}. */
final class TaskTopologies {
  /** Far more than any job has, and few enough to look through for each pod. */
  private static final int MOST_NAMES = 256;

  private TaskTopologies() {}

  static TaskTopology of(PodGroup group, Consumer<String> ignored) {
    List<List<String>> order = listsIn(group, Names.TASK_ORDER, ignored);
    return new TaskTopology(
        listsIn(group, Names.TASK_AFFINITY, ignored).stream().map(Set::copyOf).toList(),
        listsIn(group, Names.TASK_ANTI_AFFINITY, ignored).stream().map(Set::copyOf).toList(),
        order.stream().flatMap(List::stream).toList());
  }

  private static List<List<String>> listsIn(
      PodGroup group, String annotation, Consumer<String> ignored) {
    List<List<String>> lists =
        split(Metadata.annotation(group, annotation).orElse(""), ";")
            .map(list -> split(list, ",").toList())
            .filter(names -> !names.isEmpty())
            .toList();
    if (lists.stream().mapToInt(List::size).sum() > MOST_NAMES) {
      ignored.accept("%s is ignored, as it has over %d names".formatted(annotation, MOST_NAMES));
      return List.of();
    }
    if (lists.stream().anyMatch(names -> Set.copyOf(names).size() < names.size())) {
      ignored.accept("%s is ignored, as one of its lists names a task twice".formatted(annotation));
      return List.of();
    }
    return lists;
  }

  private static Stream<String> split(String text, String separator) {
    return Stream.of(text.split(separator, -1)).map(String::strip).filter(part -> !part.isEmpty());
  }
}
