package io.merapi.api.hub;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.merapi.api.batch.Job;
import io.merapi.api.schema.Absent;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Asks a member whether it could start a Job's gang without evicting.
 *
 * @param ahead Jobs that are on their way to it, and take their room first unless they have it
 */
public record Trial(List<Job> ahead, Job job) {
  public Trial {
    ahead = Absent.asEmpty(ahead);
  }

  /** When the gang could start. */
  public enum Start {
    @JsonProperty("now")
    NOW,
    /** Once others have ended. */
    @JsonProperty("later")
    LATER,
    /** Not in the member as it is set up. */
    @JsonProperty("never")
    NEVER
  }

  /** With the member's free totals at that moment, by which the hub sees that room has come. */
  public record Reply(Answer answer, Map<String, Long> free) {
    public Reply {
      free = Absent.asEmpty(free);
    }
  }

  /**
   * What the member says.
   *
   * @param reason what it lacks, or empty
   * @param charges what its queues count for one pod of each task
   */
  public record Answer(Start start, String reason, Map<String, Map<String, Long>> charges) {
    public Answer {
      start = Objects.requireNonNullElse(start, Start.NEVER);
      reason = Objects.requireNonNullElse(reason, "");
      charges = Absent.asEmpty(charges);
    }

    public static Answer never(String reason) {
      return new Answer(Start.NEVER, reason, Map.of());
    }
  }
}
