package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.merapi.api.batch.TaskSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Every task that another waits for must exist, and be able to start. */
final class DependencyRules {
  private static final String NO_ORDER =
      "job has dependencies between tasks, but doesn't form a directed acyclic graph(DAG): ";

  private DependencyRules() {}

  static Findings check(List<TaskSpec> tasks) {
    Findings findings = new Findings();
    Map<String, Set<String>> awaited = new LinkedHashMap<>();
    tasks.forEach(task -> awaited.put(task.name(), new HashSet<>()));
    for (int index = 0; index < tasks.size(); index++) {
      TaskSpec.DependsOn dependsOn = tasks.get(index).dependsOn();
      if (dependsOn == null) {
        continue;
      }
      String path = JobRules.pathOfTask(index) + ".dependsOn";
      for (int position = 0; position < dependsOn.name().size(); position++) {
        String name = dependsOn.name().get(position);
        if (awaited.containsKey(name)) {
          requireNonNull(awaited.get(tasks.get(index).name())).add(name);
        } else {
          findings.fault(path + ".name[" + position + "]", NO_ORDER + "there is no task " + name);
        }
      }
      if (!List.of("", "any", "all").contains(requireNonNullElse(dependsOn.iteration(), ""))) {
        findings.warn(path + ".iteration", "is neither any nor all, and counts as all");
      }
    }
    removeThoseThatCanStart(awaited);
    if (!awaited.isEmpty()) {
      findings.fault(
          "spec.tasks", NO_ORDER + "a cycle holds back " + String.join(", ", awaited.keySet()));
    }
    return findings;
  }

  private static void removeThoseThatCanStart(Map<String, Set<String>> awaited) {
    Map<String, List<String>> followers = new HashMap<>();
    Deque<String> free = new ArrayDeque<>();
    awaited.forEach((task, others) -> {
      others.forEach(other -> followers.computeIfAbsent(other, _ -> new ArrayList<>()).add(task));
      if (others.isEmpty()) {
        free.add(task);
      }
    });
    while (!free.isEmpty()) {
      String started = free.remove();
      awaited.remove(started);
      for (String follower : followers.getOrDefault(started, List.of())) {
        Set<String> left = requireNonNull(awaited.get(follower));
        left.remove(started);
        if (left.isEmpty()) {
          free.add(follower);
        }
      }
    }
  }
}
