package io.merapi.api.batch;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a CronJob has run. */
@Model
public record CronJobStatus(
    @JsonPropertyDescription("Its jobs that have not finished.") List<ObjectReference> active,
    @JsonPropertyDescription("The time for which the latest job was made.")
        @Nullable String lastScheduleTime,
    @JsonPropertyDescription("When a job last completed.") @Nullable String lastSuccessfulTime) {
  static final CronJobStatus EMPTY = new CronJobStatus(List.of(), null, null);

  public CronJobStatus {
    active = Absent.asEmpty(active);
  }
}
