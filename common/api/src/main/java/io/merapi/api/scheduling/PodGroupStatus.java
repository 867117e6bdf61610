package io.merapi.api.scheduling;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.generator.annotation.Min;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.OpenEnum;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far a gang has come. */
@Model
public record PodGroupStatus(
    @OpenEnum @Nullable Phase phase,
    @Int32 @Min(0) int running,
    @Int32 @Min(0) int succeeded,
    @Int32 @Min(0) int failed,
    List<PodGroupCondition> conditions) {

  public PodGroupStatus {
    conditions = Absent.asEmpty(conditions);
  }

  /** The stages of a group's life. */
  public enum Phase {
    /** Not admitted by its queue. */
    @JsonProperty("Pending")
    PENDING,
    /** Admitted, so its operator may create pods. */
    @JsonProperty("Inqueue")
    INQUEUE,
    /** The minimum is placed. */
    @JsonProperty("Running")
    RUNNING,
    /** Some members run, and the rest of the minimum cannot be placed. */
    @JsonProperty("Unknown")
    UNKNOWN,
    /** The placed members have all ended. */
    @JsonProperty("Completed")
    COMPLETED
  }
}
