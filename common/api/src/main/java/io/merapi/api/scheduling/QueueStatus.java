package io.merapi.api.scheduling;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.generator.annotation.Min;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.OpenEnum;
import io.merapi.api.schema.ResourceList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a queue holds, and how many of its PodGroups are in each phase. */
@Model
public record QueueStatus(
    @OpenEnum @Nullable State state,
    @ResourceList Map<String, String> allocated,
    @Int32 @Min(0) int pending,
    @Int32 @Min(0) int inqueue,
    @Int32 @Min(0) int running,
    @Int32 @Min(0) int unknown,
    @Int32 @Min(0) int completed,
    @Nullable Reservation reservation) {

  public QueueStatus {
    allocated = Absent.asEmpty(allocated);
  }

  /** Whether the queue takes new groups. */
  public enum State {
    @JsonProperty("Open")
    OPEN,
    @JsonProperty("Closing")
    CLOSING,
    @JsonProperty("Closed")
    CLOSED,
    @JsonProperty("Unknown")
    UNKNOWN
  }

  /** Nodes and amounts set aside for the queue. */
  @Model
  public record Reservation(List<String> nodes, @ResourceList Map<String, String> resource) {
    public Reservation {
      nodes = Absent.asEmpty(nodes);
      resource = Absent.asEmpty(resource);
    }
  }
}
