package io.merapi.api.batch;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * What a policy can name. The schema allows a few that never happen to one, and admission refuses
 * those.
 */
public enum JobEvent {
  @JsonProperty("*")
  ANY,
  @JsonProperty("PodPending")
  POD_PENDING,
  @JsonProperty("PodRunning")
  POD_RUNNING,
  @JsonProperty("PodFailed")
  POD_FAILED,
  @JsonProperty("PodEvicted")
  POD_EVICTED,
  @JsonProperty("Unknown")
  UNKNOWN,
  @JsonProperty("TaskCompleted")
  TASK_COMPLETED,
  @JsonProperty("OutOfSync")
  OUT_OF_SYNC,
  @JsonProperty("CommandIssued")
  COMMAND_ISSUED,
  @JsonProperty("JobUpdated")
  JOB_UPDATED,
  @JsonProperty("TaskFailed")
  TASK_FAILED;

  /** As it is written in a manifest. */
  @Override
  public String toString() {
    return this == ANY ? "*" : Spelling.upperCamelCase(this);
  }
}
