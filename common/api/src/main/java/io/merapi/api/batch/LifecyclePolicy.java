package io.merapi.api.batch;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.OpenEnum;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to do on some events, or when a pod fails with an exit code. */
@Model
public record LifecyclePolicy(
    @OpenEnum @Nullable JobEvent event,
    @OpenEnum List<JobEvent> events,
    @Int32.OrAbsent @Nullable Integer exitCode,
    @JsonPropertyDescription("Such as RestartJob, RestartPod, AbortJob or CompleteJob.")
        @Nullable String action,
    @JsonPropertyDescription("How long the event must last first, such as 10m.")
        @Nullable String timeout) {
  public LifecyclePolicy {
    events = Absent.asEmpty(events).stream().filter(Objects::nonNull).toList();
  }

  /** Those of both fields. */
  public List<JobEvent> allEvents() {
    return Stream.concat(events.stream(), Stream.ofNullable(event)).toList();
  }
}
