package io.merapi.hub.workload;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.controllers.admission.JobDefaults;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * What parts are made from: a Job's spec, or one of a HyperJob's replicatedJobs.
 *
 * @param name empty for a Job
 * @param spec with its defaults
 * @param clusters the only members that may run its parts, or none for any
 * @param estimates what one pod of each task is expected to be charged
 * @param split null unless its pods are dealt out to parts
 * @param isAuto whether that is done by the members' room
 */
public record Template(
    String name,
    JobSpec spec,
    Set<String> clusters,
    Map<String, Map<String, Long>> estimates,
    @Nullable Split split,
    boolean isAuto) {
  private static final List<String> PLACING_FIELDS =
      List.of("name", "image", "resources", "ports", "restartPolicy");

  /** Throws an {@link IllegalArgumentException} for a pod template that cannot be read. */
  static Template of(String name, JobSpec spec, Collection<String> clusters, String schedulerName) {
    Job job = new Job();
    job.setSpec(spec);
    Job defaulted = JobDefaults.applied(job, schedulerName);
    return new Template(
        name,
        defaulted.getSpec(),
        new TreeSet<>(clusters),
        Charges.estimate(defaulted),
        null,
        false);
  }

  Template splitBy(Split how, boolean byRoom) {
    return new Template(name, spec, clusters, estimates, how, byRoom);
  }

  /** Of each task, as written. */
  public Map<String, Integer> replicas() {
    Map<String, Integer> replicas = new TreeMap<>();
    spec.tasks().forEach(task -> replicas.put(task.name(), task.replicas()));
    return replicas;
  }

  public boolean allows(String member) {
    return clusters.isEmpty() || clusters.contains(member);
  }

  /** It can run with fewer pods than it has, and so in a member that could not hold them all. */
  public boolean isElastic() {
    return split == null && spec.minAvailable() < spec.replicas();
  }

  /** It has no time to live, which the hub's own object has in its place. */
  JobSpec specOf(Map<String, Integer> replicas, Map<String, List<String>> plugins) {
    List<TaskSpec> tasks =
        spec.tasks().stream()
            .filter(task -> replicas.containsKey(task.name()))
            .map(task -> resized(task, replicas))
            .toList();
    int pods = Math.clamp(tasks.stream().mapToLong(TaskSpec::replicas).sum(), 0, Integer.MAX_VALUE);
    return new JobSpec(
        spec.schedulerName(),
        spec.queue(),
        split == null ? Math.min(spec.minAvailable(), pods) : pods,
        split == null ? spec.minSuccess() : null,
        spec.maxRetry(),
        spec.priorityClassName(),
        null,
        spec.runningEstimate(),
        plugins,
        spec.networkTopology(),
        spec.volumes(),
        spec.policies(),
        tasks);
  }

  /**
   * With no commands, variables or probes, which are no business of a member that is only asked.
   */
  JobSpec outlineOf(Map<String, Integer> replicas) {
    JobSpec outline = specOf(replicas, Map.of());
    for (TaskSpec task : outline.tasks()) {
      JsonNode pod = Objects.requireNonNull(task.template()).path("spec");
      Stream.of("initContainers", "containers")
          .flatMap(field -> pod.path(field).valueStream())
          .forEach(container -> {
            if (container instanceof ObjectNode fields) {
              fields.retain(PLACING_FIELDS);
            }
          });
    }
    return outline;
  }

  /** Its pod template is a copy. */
  private TaskSpec resized(TaskSpec task, Map<String, Integer> replicas) {
    int count = Objects.requireNonNull(replicas.get(task.name()));
    TaskSpec.PartitionPolicy partitions = task.partitionPolicy();
    if (partitions != null && split != null) {
      int total = count / Math.max(1, partitions.partitionSize());
      partitions =
          new TaskSpec.PartitionPolicy(
              total, partitions.partitionSize(), total, partitions.networkTopology());
    }
    return new TaskSpec(
        task.name(),
        count,
        split == null ? Math.min(task.minimum(), count) : count,
        task.maxRetry(),
        task.template() == null
            ? JsonMapper.shared().createObjectNode()
            : task.template().deepCopy(),
        task.policies(),
        task.topologyPolicy(),
        split == null ? task.dependsOn() : within(task.dependsOn(), replicas.keySet()),
        partitions);
  }

  private static TaskSpec.@Nullable DependsOn within(
      TaskSpec.@Nullable DependsOn dependsOn, Set<String> tasks) {
    return Optional.ofNullable(dependsOn)
        .map(all ->
            new TaskSpec.DependsOn(
                all.name().stream().filter(tasks::contains).toList(), all.iteration()))
        .filter(kept -> !kept.name().isEmpty())
        .orElse(null);
  }
}
