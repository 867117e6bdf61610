package io.merapi.api.schema;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A standard Kubernetes condition.
 *
 * @param unknownFields kept because a merge patch replaces the whole list of conditions
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StandardCondition(
    @Required @Size(max = 316) @Pattern(TYPE_PATTERN) String type,
    @Required @SchemaFrom(type = Status.class) String status,
    @Required @Size(min = 1, max = 1024) @Pattern(REASON_PATTERN) String reason,
    @Required @Size(max = 32768) String message,
    @Required String lastTransitionTime,
    @Min(0) @Nullable Long observedGeneration,
    @JsonAnySetter @JsonAnyGetter Map<String, Object> unknownFields) {

  public static final String READY = "Ready";

  private static final String TYPE_PATTERN =
      "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?"
          + "(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$";
  private static final String REASON_PATTERN = "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$";

  public StandardCondition {
    unknownFields = Absent.asEmpty(unknownFields);
  }

  /** It keeps the time of the one among {@code old} that has the same type and status. */
  public static StandardCondition after(
      List<StandardCondition> old,
      String type,
      boolean holds,
      String reason,
      String message,
      Instant now) {
    String status = holds ? "True" : "False";
    String since =
        old.stream()
            .filter(each -> type.equals(each.type()) && status.equals(each.status()))
            .map(StandardCondition::lastTransitionTime)
            .findFirst()
            .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString());
    return new StandardCondition(type, status, reason, message, since, null, Map.of());
  }

  /** For the schema alone: the field is text, so that any value can be written back. */
  enum Status {
    @JsonProperty("True")
    TRUE,
    @JsonProperty("False")
    FALSE,
    @JsonProperty("Unknown")
    UNKNOWN
  }
}
