package io.merapi.api.flow;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.OpenEnum;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps of a flow. */
@Model
public record JobFlowSpec(
    List<Step> flows,
    @JsonPropertyDescription(
            "Whether the jobs stay once the flow has succeeded. They do if this is absent.")
        @OpenEnum
        @Nullable RetainPolicy jobRetainPolicy) {
  public JobFlowSpec {
    flows = Absent.asEmpty(flows);
  }

  /** What becomes of the jobs of a flow that has succeeded. */
  public enum RetainPolicy {
    @JsonProperty("retain")
    RETAIN,
    @JsonProperty("delete")
    DELETE
  }

  /** One job of the flow. */
  @Model
  public record Step(
      @JsonPropertyDescription("The name of a JobTemplate.") @Required @Size(min = 1) String name,
      @Nullable DependsOn dependsOn,
      @Nullable Patch patch) {
    public Step {
      name = requireNonNullElse(name, "");
    }

    public List<String> targets() {
      return dependsOn == null ? List.of() : dependsOn.targets();
    }
  }

  /** What a step waits for. */
  @Model
  public record DependsOn(
      @JsonPropertyDescription("The steps whose jobs must complete first.") List<String> targets,
      @JsonPropertyDescription(
              "Lets the step start while the targets that have these tasks still run.")
          @Nullable Probe probe) {
    public DependsOn {
      targets = Absent.asEmpty(targets);
    }
  }

  /** Changes to the template, for this flow alone. */
  @Model
  public record Patch(@Nullable JobSpec jobSpec) {}
}
