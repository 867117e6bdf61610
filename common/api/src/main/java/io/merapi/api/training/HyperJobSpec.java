package io.merapi.api.training;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a HyperJob runs. Each Job that it comes to is a part. */
@Model
public record HyperJobSpec(
    @JsonPropertyDescription("The kinds of Job.") List<ReplicatedJob> replicatedJobs,
    @JsonPropertyDescription("The fewest parts that must start together, and succeed.")
        @Int32.OrAbsent
        @Nullable Integer minAvailable,
    @JsonPropertyDescription("The most clusters that the parts may be in.") @Int32.OrAbsent
        @Nullable Integer maxDomains,
    @JsonPropertyDescription("The plugins that tie the parts together, each with its arguments.")
        Map<String, List<String>> plugins) {
  public HyperJobSpec {
    replicatedJobs = Absent.asEmpty(replicatedJobs);
    plugins = Absent.asEmpty(plugins);
  }

  /** Like Jobs. */
  @Model
  public record ReplicatedJob(
      @Required String name,
      @Required JobSpec templateSpec,
      @JsonPropertyDescription("Cuts the template's pods into parts.")
          @Nullable SplitPolicy splitPolicy,
      @Int32.OrAbsent @Default("1") Integer replicas,
      @JsonPropertyDescription("The only clusters that may run them. Empty: any.")
          List<String> clusterNames) {
    public ReplicatedJob {
      name = Objects.requireNonNullElse(name, "");
      templateSpec = Objects.requireNonNullElse(templateSpec, JobSpec.EMPTY);
      replicas = Objects.requireNonNullElse(replicas, 1);
      clusterNames = Absent.asEmpty(clusterNames);
    }
  }

  /** How a template is cut. */
  @Model
  public record SplitPolicy(
      @Nullable Mode mode,
      @JsonPropertyDescription(
              "How many in all or, if less than the template has, in a static part.")
          @Int32.OrAbsent
          @Nullable Integer accelerators,
      @JsonPropertyDescription("The resource that is counted. Default: nvidia.com/gpu.")
          @Nullable String acceleratorType) {}

  /** Equal parts, or the fewest clusters that have room. */
  public enum Mode {
    @JsonProperty("static")
    STATIC,
    @JsonProperty("auto")
    AUTO
  }
}
