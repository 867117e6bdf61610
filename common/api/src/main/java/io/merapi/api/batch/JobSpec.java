package io.merapi.api.batch;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.merapi.api.scheduling.NetworkTopology;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.ObjectName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a job runs, and when it has succeeded or failed. Zero stands for a default in {@code
 * minAvailable} and {@code maxRetry}.
 */
@Model
public record JobSpec(
    @JsonPropertyDescription("The scheduler of the pods whose templates name none.") @Size(max = 63)
        @Nullable String schedulerName,
    @JsonPropertyDescription("The queue that is charged for the pods.")
        @ObjectName
        @Default(Queue.DEFAULT)
        String queue,
    @JsonPropertyDescription("No pod starts until this many can.") @Int32 @Min(0) int minAvailable,
    @JsonPropertyDescription("The job is complete once this many pods have succeeded.")
        @Int32.OrAbsent
        @Min(1)
        @Nullable Integer minSuccess,
    @JsonPropertyDescription("The job fails at the restart of this number.")
        @Int32
        @Min(0)
        @Default("3")
        int maxRetry,
    @JsonPropertyDescription(
            "The PriorityClass of the job, and of the pods whose templates name none.")
        @ObjectName
        @Nullable String priorityClassName,
    @JsonPropertyDescription("How long after its end the job is deleted.") @Int32.OrAbsent @Min(0)
        @Nullable Integer ttlSecondsAfterFinished,
    @JsonPropertyDescription(
            "How long the job expects to run, such as 90m. It lets the job backfill.")
        @Nullable String runningEstimate,
    @JsonPropertyDescription("The plugins that prepare the pods, each with its arguments.")
        Map<String, List<String>> plugins,
    @JsonPropertyDescription("How close together the pods must be.")
        @Nullable NetworkTopology networkTopology,
    @JsonPropertyDescription("Claims that every pod mounts.") List<JobVolume> volumes,
    @JsonPropertyDescription("What to do on an event for which the task has no policy.")
        List<LifecyclePolicy> policies,
    @JsonPropertyDescription("The kinds of pod.") @Size(min = 1) List<TaskSpec> tasks) {
  /** Of a job, and of a task. */
  public static final int DEFAULT_MAX_RETRY = 3;

  public static final JobSpec EMPTY =
      new JobSpec(
          null,
          Queue.DEFAULT,
          0,
          null,
          0,
          null,
          null,
          null,
          Map.of(),
          null,
          List.of(),
          List.of(),
          List.of());

  public JobSpec {
    queue = requireNonNullElse(queue, Queue.DEFAULT);
    plugins = Absent.asEmpty(plugins);
    volumes = Absent.asEmpty(volumes);
    policies = Absent.asEmpty(policies);
    tasks = Absent.asEmpty(tasks);
  }

  public Optional<TaskSpec> task(String name) {
    return tasks.stream().filter(task -> task.name().equals(name)).findFirst();
  }

  /** Of all tasks together. */
  public long replicas() {
    return tasks.stream().mapToLong(TaskSpec::replicas).sum();
  }

  public long sumOfTaskMinimums() {
    return tasks.stream().mapToLong(TaskSpec::minimum).sum();
  }
}
