package io.merapi.api.batch;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.OpenEnum;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Which job to make, and when. */
@Model
public record CronJobSpec(
    @JsonPropertyDescription("Five cron fields, or a descriptor such as @daily or @every 90m.")
        @Required
        String schedule,
    @JsonPropertyDescription("An IANA name, such as Asia/Jakarta. UTC if absent.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable String timeZone,
    @JsonPropertyDescription("What to do when a run is due and the last has not finished.")
        @OpenEnum
        @Default("Allow")
        ConcurrencyPolicy concurrencyPolicy,
    @JsonPropertyDescription("Makes no more jobs. Those that exist go on.") @Default("false")
        @Nullable Boolean suspend,
    @JsonPropertyDescription("A run that is later than this is left out.")
        @JsonDeserialize(using = Seconds.class)
        @Min(0)
        @Nullable Long startingDeadlineSeconds,
    @JsonPropertyDescription("How many completed jobs are kept.")
        @Int32.OrAbsent
        @Min(0)
        @Default("3")
        Integer successfulJobsHistoryLimit,
    @JsonPropertyDescription("How many failed or terminated jobs are kept.")
        @Int32.OrAbsent
        @Min(0)
        @Default("1")
        Integer failedJobsHistoryLimit,
    @Required Template jobTemplate) {
  static final CronJobSpec EMPTY =
      new CronJobSpec("", null, ConcurrencyPolicy.ALLOW, null, null, 3, 1, Template.EMPTY);

  public CronJobSpec {
    schedule = requireNonNullElse(schedule, "");
    concurrencyPolicy = requireNonNullElse(concurrencyPolicy, ConcurrencyPolicy.ALLOW);
    successfulJobsHistoryLimit = requireNonNullElse(successfulJobsHistoryLimit, 3);
    failedJobsHistoryLimit = requireNonNullElse(failedJobsHistoryLimit, 1);
    jobTemplate = requireNonNullElse(jobTemplate, Template.EMPTY);
  }

  /** Whether runs may overlap. */
  public enum ConcurrencyPolicy {
    @JsonProperty("Allow")
    ALLOW,
    @JsonProperty("Forbid")
    FORBID,
    @JsonProperty("Replace")
    REPLACE
  }

  /** What each job is made from. */
  @Model
  public record Template(TemplateMetadata metadata, JobSpec spec) {
    static final Template EMPTY = new Template(TemplateMetadata.EMPTY, JobSpec.EMPTY);

    public Template {
      metadata = requireNonNullElse(metadata, TemplateMetadata.EMPTY);
      spec = requireNonNullElse(spec, JobSpec.EMPTY);
    }
  }

  /** A job's metadata. */
  @Model
  public record TemplateMetadata(
      @JsonPropertyDescription("Not used: a job is named for its CronJob and its time.")
          @Nullable String name,
      @JsonPropertyDescription("Not used: a job lies beside its CronJob.")
          @Nullable String namespace,
      Map<String, String> labels,
      Map<String, String> annotations,
      List<String> finalizers) {
    static final TemplateMetadata EMPTY =
        new TemplateMetadata(null, null, Map.of(), Map.of(), List.of());

    public TemplateMetadata {
      labels = Absent.asEmpty(labels);
      annotations = Absent.asEmpty(annotations);
      finalizers = Absent.asEmpty(finalizers);
    }
  }

  /** Reads the nearest {@code long}, for the reason that {@link Int32} gives. */
  static final class Seconds extends ValueDeserializer<Long> {
    @Override
    public Long deserialize(JsonParser parser, DeserializationContext context) {
      return (long) parser.getValueAsDouble();
    }
  }
}
