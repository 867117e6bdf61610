package io.merapi.api.batch;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.merapi.api.scheduling.NetworkTopology;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Embedded;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.OpenEnum;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Like pods of a job.
 *
 * @param name empty until the defaults are applied, if the user gave none
 * @param template shared, so never change it; {@link #podTemplate} gives a copy
 */
@Model
public record TaskSpec(
    @Size(max = 63) @Pattern("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$") String name,
    @Int32 @Min(0) int replicas,
    @JsonPropertyDescription("The fewest of its pods that must start, and succeed.")
        @Int32.OrAbsent
        @Min(0)
        @Nullable Integer minAvailable,
    @JsonPropertyDescription("So many restarts of its containers raise TaskFailed.") @Int32 @Min(0)
        int maxRetry,
    @JsonPropertyDescription("A PodTemplateSpec.") @Nullable ObjectNode template,
    @JsonPropertyDescription("What to do on an event of this task.") List<LifecyclePolicy> policies,
    @JsonPropertyDescription("The policy that the kubelet's topology manager must have.") @OpenEnum
        @Nullable NumaPolicy topologyPolicy,
    @JsonPropertyDescription("The tasks that must be ready before its pods are created.")
        @Nullable DependsOn dependsOn,
    @JsonPropertyDescription("Splits the pods into smaller gangs.")
        @Nullable PartitionPolicy partitionPolicy) {
  public TaskSpec {
    name = requireNonNullElse(name, "");
    policies = Absent.asEmpty(policies);
  }

  /** {@code minAvailable}, or its default. */
  public int minimum() {
    if (minAvailable != null) {
      return minAvailable;
    }
    return partitionPolicy == null || partitionPolicy.minPartitions() == 0
        ? replicas
        : Math.clamp(
            (long) partitionPolicy.minPartitions() * partitionPolicy.partitionSize(),
            0,
            Integer.MAX_VALUE);
  }

  /** A fresh copy, with metadata and a spec. Throws {@link Embedded.Unreadable}. */
  public PodTemplateSpec podTemplate() {
    PodTemplateSpec copy = Embedded.read(template, PodTemplateSpec.class);
    copy.setMetadata(requireNonNullElseGet(copy.getMetadata(), ObjectMeta::new));
    copy.setSpec(requireNonNullElseGet(copy.getSpec(), PodSpec::new));
    return copy;
  }

  /** The kubelet's topology manager policies. */
  public enum NumaPolicy {
    @JsonProperty("none")
    NONE,
    @JsonProperty("best-effort")
    BEST_EFFORT,
    @JsonProperty("restricted")
    RESTRICTED,
    @JsonProperty("single-numa-node")
    SINGLE_NUMA_NODE;

    public String text() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** Other tasks of the job, by name. */
  @Model
  public record DependsOn(
      List<String> name,
      @JsonPropertyDescription("Whether one of them is enough (any) or not (all).")
          @Nullable String iteration) {
    public DependsOn {
      name = Absent.asEmpty(name);
    }

    public boolean anySuffices() {
      return "any".equals(iteration);
    }
  }

  /** Each run of {@code partitionSize} indexes is a partition. */
  @Model
  public record PartitionPolicy(
      @Required @Int32 @Min(1) int totalPartitions,
      @Required @Int32 @Min(1) int partitionSize,
      @JsonPropertyDescription("The job starts only with this many whole partitions.")
          @Int32
          @Min(0)
          @Default("0")
          int minPartitions,
      @JsonPropertyDescription("How close together the pods of one partition must be.")
          @Nullable NetworkTopology networkTopology) {}
}
