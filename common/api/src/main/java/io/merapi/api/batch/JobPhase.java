package io.merapi.api.batch;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The stages of a job's life. */
public enum JobPhase {
  @JsonProperty("Pending")
  PENDING,
  @JsonProperty("Aborting")
  ABORTING,
  @JsonProperty("Aborted")
  ABORTED,
  @JsonProperty("Running")
  RUNNING,
  @JsonProperty("Restarting")
  RESTARTING,
  @JsonProperty("Completing")
  COMPLETING,
  @JsonProperty("Completed")
  COMPLETED,
  @JsonProperty("Terminating")
  TERMINATING,
  @JsonProperty("Terminated")
  TERMINATED,
  @JsonProperty("Failed")
  FAILED;

  /** It runs, or is on its way to. */
  public boolean isActive() {
    return this == PENDING || this == RUNNING || this == RESTARTING;
  }

  /** It will never run again. An aborted job can be resumed, so it is not finished. */
  public boolean finished() {
    return this == COMPLETED || this == TERMINATED || this == FAILED;
  }

  /** As it is written in a status. */
  @Override
  public String toString() {
    return Spelling.upperCamelCase(this);
  }
}
