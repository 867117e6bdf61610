package io.merapi.controllers.job;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.merapi.api.PodRequests;
import io.merapi.api.Quantities;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.schema.Absent;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * What one pod of a task will ask for.
 *
 * @param amounts named as in a ResourceQuota, as Volcano's PodGroups have them
 */
record TaskNeeds(TaskSpec task, Map<String, Long> amounts) {
  private static final String REQUESTS = "requests.";
  private static final String LIMITS = "limits.";
  private static final Set<String> LIMITED = Set.of("cpu", "memory", "ephemeral-storage");

  /** Highest priority first. Bad quantities give an {@link IllegalArgumentException}. */
  static List<TaskNeeds> of(JobSpec spec, ToIntFunction<String> priorityOfClass) {
    ToIntFunction<TaskSpec> priority =
        task ->
            Optional.ofNullable(task.podTemplate().getSpec().getPriorityClassName())
                .or(() -> Optional.ofNullable(spec.priorityClassName()))
                .map(priorityOfClass::applyAsInt)
                .orElse(0);
    return spec.tasks().stream()
        .sorted(Comparator.comparingInt(priority).reversed())
        .map(TaskNeeds::of)
        .toList();
  }

  static String format(String name, long amount) {
    return Quantities.format(name.replaceFirst("^(requests|limits)\\.", ""), amount);
  }

  private static TaskNeeds of(TaskSpec task) {
    Map<String, Long> amounts = new TreeMap<>(Map.of("pods", 1L, "count/pods", 1L));
    // The API server takes a limit for a request that is missing.
    total(task, resources -> resources.getLimits().forEach(resources.getRequests()::putIfAbsent))
        .forEach((resource, amount) -> {
          amounts.put(resource, amount);
          amounts.put(REQUESTS + resource, amount);
        });
    total(task, resources -> resources.setRequests(resources.getLimits()))
        .forEach((resource, amount) -> {
          if (LIMITED.contains(resource)) {
            amounts.put(LIMITS + resource, amount);
          }
        });
    return new TaskNeeds(task, amounts);
  }

  private static Map<String, Long> total(TaskSpec task, Consumer<ResourceRequirements> edit) {
    Pod pod = new Pod();
    PodSpec spec = task.podTemplate().getSpec();
    pod.setSpec(spec);
    Stream.concat(
            Absent.asEmpty(spec.getInitContainers()).stream(),
            Absent.asEmpty(spec.getContainers()).stream())
        .map(Container::getResources)
        .filter(Objects::nonNull)
        .forEach(resources -> {
          resources.setRequests(new HashMap<>(Absent.asEmpty(resources.getRequests())));
          resources.setLimits(Absent.asEmpty(resources.getLimits()));
          edit.accept(resources);
        });
    return PodRequests.of(pod);
  }
}
