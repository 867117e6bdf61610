package io.merapi.api.batch;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.OpenEnum;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** How far a job has come. The counts are of pods. */
@Model
public record JobStatus(
    State state,
    @Int32 @Min(0) int minAvailable,
    @Int32 @Min(0) int pending,
    @Int32 @Min(0) int running,
    @Int32 @Min(0) int succeeded,
    @Int32 @Min(0) int failed,
    @Int32 @Min(0) int terminating,
    @Int32 @Min(0) int unknown,
    Map<String, TaskState> taskStatusCount,
    @JsonPropertyDescription("Rises whenever all pods are stopped.") @Int32 @Min(0) int version,
    @Int32 @Min(0) int retryCount,
    @JsonPropertyDescription("The time from the job's creation to its last restart or its end.")
        @Nullable String runningDuration,
    @JsonPropertyDescription("What the controller has made, and what it must remember.")
        Map<String, String> controlledResources,
    @JsonPropertyDescription("When each phase was last entered, oldest first.")
        List<Condition> conditions) {
  public static final JobStatus EMPTY =
      new JobStatus(State.NONE, 0, 0, 0, 0, 0, 0, 0, Map.of(), 0, 0, null, Map.of(), List.of());

  public JobStatus {
    state = requireNonNullElse(state, State.NONE);
    taskStatusCount = Absent.asEmpty(taskStatusCount);
    controlledResources = Absent.asEmpty(controlledResources);
    conditions = Absent.asEmpty(conditions);
  }

  /** A job that the controller has not seen yet counts as pending. */
  public JobPhase phase() {
    return requireNonNullElse(state.phase(), JobPhase.PENDING);
  }

  public JobStatus withMessage(String message) {
    return new JobStatus(
        new State(state.phase(), state.reason(), message, state.lastTransitionTime()),
        minAvailable,
        pending,
        running,
        succeeded,
        failed,
        terminating,
        unknown,
        taskStatusCount,
        version,
        retryCount,
        runningDuration,
        controlledResources,
        conditions);
  }

  /** The phase, why the job is in it, and since when. */
  @Model
  public record State(
      @OpenEnum @Nullable JobPhase phase,
      @Nullable String reason,
      @Nullable String message,
      @Nullable String lastTransitionTime) {
    static final State NONE = new State(null, null, null, null);
  }

  /** How many pods of one task are in each phase. */
  @Model
  public record TaskState(
      @JsonDeserialize(contentUsing = Int32.Reader.class) Map<String, Integer> phase) {
    public TaskState {
      phase = Absent.asEmpty(phase);
    }
  }

  /** Its {@code status} is a phase. */
  @Model
  public record Condition(@Required String status, @Nullable String lastTransitionTime) {}
}
