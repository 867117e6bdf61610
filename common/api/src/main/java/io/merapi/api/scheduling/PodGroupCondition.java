package io.merapi.api.scheduling;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.merapi.api.schema.Absent;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why a group waits, or that it no longer does.
 *
 * @param unknownFields kept because a merge patch replaces the whole list of conditions
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PodGroupCondition(
    @Nullable String type,
    @Nullable String status,
    @Nullable String reason,
    @Nullable String message,
    @Nullable String lastTransitionTime,
    @JsonProperty("transitionID") @Nullable String transitionId,
    @JsonAnySetter @JsonAnyGetter Map<String, Object> unknownFields) {

  public static final String SCHEDULED = "Scheduled";
  public static final String UNSCHEDULABLE = "Unschedulable";

  public PodGroupCondition {
    unknownFields = Absent.asEmpty(unknownFields);
  }
}
