package io.merapi.api.flow;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.OpenEnum;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far a flow has come. It names jobs, and remembers those that have been deleted. */
@Model
public record JobFlowStatus(
    State state,
    List<String> pendingJobs,
    List<String> runningJobs,
    List<String> failedJobs,
    List<String> completedJobs,
    List<String> terminatedJobs,
    @JsonPropertyDescription("The jobs that are restarting, aborting or aborted.")
        List<String> unKnowJobs,
    List<JobHistory> jobStatusList,
    @JsonPropertyDescription("Every job by name, and those that are Waiting to be made or Skipped.")
        Map<String, Condition> conditions) {
  static final JobFlowStatus EMPTY =
      new JobFlowStatus(
          State.NONE,
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          Map.of());

  public JobFlowStatus {
    state = requireNonNullElse(state, State.NONE);
    pendingJobs = Absent.asEmpty(pendingJobs);
    runningJobs = Absent.asEmpty(runningJobs);
    failedJobs = Absent.asEmpty(failedJobs);
    completedJobs = Absent.asEmpty(completedJobs);
    terminatedJobs = Absent.asEmpty(terminatedJobs);
    unKnowJobs = Absent.asEmpty(unKnowJobs);
    jobStatusList = Absent.asEmpty(jobStatusList);
    conditions = Absent.asEmpty(conditions);
  }

  /** A flow that the controller has not seen yet counts as pending. */
  public Phase phase() {
    return requireNonNullElse(state.phase(), Phase.PENDING);
  }

  /** The stages of a flow's life. */
  public enum Phase {
    @JsonProperty("Pending")
    PENDING,
    @JsonProperty("Running")
    RUNNING,
    @JsonProperty("Succeed")
    SUCCEED,
    @JsonProperty("Failed")
    FAILED,
    @JsonProperty("Terminating")
    TERMINATING;

    /** It will make no more jobs. */
    public boolean finished() {
      return this == SUCCEED || this == FAILED;
    }

    /** As it is written in a status. */
    @Override
    public String toString() {
      return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
  }

  /** The phase. */
  @Model
  public record State(@OpenEnum @Nullable Phase phase) {
    static final State NONE = new State(null);
  }

  /** A job's life so far. Its {@code state} is a job's phase. */
  @Model
  public record JobHistory(
      @Nullable String name,
      @Nullable String state,
      @Nullable String startTimestamp,
      @Nullable String endTimestamp,
      @Int32 @Min(0) int restartCount,
      List<Period> runningHistories) {
    public JobHistory {
      runningHistories = Absent.asEmpty(runningHistories);
    }
  }

  /** The time that a job spent in one phase. */
  @Model
  public record Period(
      @Nullable String state, @Nullable String startTimestamp, @Nullable String endTimestamp) {}

  /** A job as it was last seen. One that has not been made has no {@code createTime}. */
  @Model
  public record Condition(
      @Nullable String phase,
      @Nullable String createTime,
      @Nullable String runningDuration,
      Map<String, JobStatus.TaskState> taskStatusCount) {
    public Condition {
      taskStatusCount = Absent.asEmpty(taskStatusCount);
    }
  }
}
