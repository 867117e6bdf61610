package io.merapi.api.batch;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a policy or a Command can do to a job. */
public enum JobAction {
  ABORT_JOB,
  RESTART_JOB,
  RESTART_TASK,
  RESTART_POD,
  RESTART_PARTITION,
  TERMINATE_JOB,
  COMPLETE_JOB,
  RESUME_JOB;

  public static Optional<JobAction> parse(@Nullable String text) {
    return Stream.of(values()).filter(action -> action.toString().equals(text)).findFirst();
  }

  /** Why a Command with this action is refused, or null. */
  public static @Nullable String refusalOf(@Nullable String action, JobPhase phase) {
    boolean isAborted = phase == JobPhase.ABORTING || phase == JobPhase.ABORTED;
    return switch (parse(action).orElse(null)) {
      case null -> "SyncJob".equals(action) ? null : "a job has no such action";
      case RESTART_TASK, RESTART_POD, RESTART_PARTITION -> "a Command cannot name a task or a pod";
      case RESUME_JOB -> isAborted ? null : "the job is " + phase;
      default -> phase.isActive() ? null : "the job is " + phase;
    };
  }

  public boolean restarts() {
    return this == RESTART_JOB
        || this == RESTART_TASK
        || this == RESTART_PARTITION
        || this == RESTART_POD;
  }

  /** As it is written in a manifest. */
  @JsonValue
  @Override
  public String toString() {
    return Spelling.upperCamelCase(this);
  }
}
