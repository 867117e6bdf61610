package io.merapi.api.training;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.StandardCondition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far the parts have come. */
@Model
public record HyperJobStatus(
    List<StandardCondition> conditions,
    List<OfReplicatedJob> replicatedJobsStatus,
    @JsonPropertyDescription("How many parts there are.") @Int32.OrAbsent
        @Nullable Integer splitCount,
    @Nullable Long observedGeneration) {
  // The types of its conditions.
  public static final String DISPATCHED = "Dispatched";
  public static final String COMPLETED = "Completed";
  public static final String FAILED = "Failed";

  public HyperJobStatus {
    conditions = Absent.asEmpty(conditions);
    replicatedJobsStatus = Absent.asEmpty(replicatedJobsStatus);
  }

  public boolean hasEnded() {
    return conditions.stream()
        .anyMatch(condition ->
            (COMPLETED.equals(condition.type()) || FAILED.equals(condition.type()))
                && "True".equals(condition.status()));
  }

  /** The counts are of the pods of all its parts. */
  @Model
  public record OfReplicatedJob(
      @Required String name,
      Map<String, JobStatus.State> jobStates,
      @Int32 int pending,
      @Int32 int running,
      @Int32 int succeeded,
      @Int32 int failed,
      @Int32 int terminating,
      @Int32 int unknown) {
    public OfReplicatedJob {
      jobStates = Absent.asEmpty(jobStates);
    }
  }
}
