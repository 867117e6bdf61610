package io.merapi.api.scheduling;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.ObjectName;
import io.merapi.api.schema.OpenEnum;
import io.merapi.api.schema.ResourceList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a queue may use. */
@Model
public record QueueSpec(
    @JsonPropertyDescription("The queue's share, relative to the weights of other queues.")
        @Int32
        @Min(1)
        @Max(65535)
        @Default("1")
        int weight,
    @JsonPropertyDescription("The most that its pods may hold, for each resource listed.")
        @ResourceList
        Map<String, String> capability,
    @JsonPropertyDescription("Its share as amounts. Anything beyond them is borrowed.")
        @ResourceList
        Map<String, String> deserved,
    @JsonPropertyDescription("What is never lent to other queues.") @Nullable Guarantee guarantee,
    @JsonPropertyDescription("Whether what it borrowed may be taken back. Absent means true.")
        @Nullable Boolean reclaimable,
    @JsonPropertyDescription("Higher queues are served first.") @Int32 @Min(0) int priority,
    @JsonPropertyDescription("The queue above it. Absent means root.") @ObjectName
        @Nullable String parent,
    @JsonPropertyDescription("The node groups that its pods seek or avoid.")
        @Nullable Affinity affinity,
    @JsonPropertyDescription("Whether groups may pass one that is stuck (traverse) or not (fifo).")
        @OpenEnum
        @Default("traverse")
        DequeueStrategy dequeueStrategy,
    @JsonPropertyDescription("Other clusters that take its work.") List<Cluster> extendClusters,
    @Size(max = 253) @Nullable String type) {

  public QueueSpec {
    weight = Math.max(1, weight);
    capability = Absent.asEmpty(capability);
    deserved = Absent.asEmpty(deserved);
    dequeueStrategy = requireNonNullElse(dequeueStrategy, DequeueStrategy.TRAVERSE);
    extendClusters = Absent.asEmpty(extendClusters);
  }

  /** A queue of weight one with no limits. */
  public static QueueSpec unlimited(@Nullable String parent, boolean reclaimable) {
    return new QueueSpec(
        1,
        Map.of(),
        Map.of(),
        null,
        reclaimable,
        0,
        parent,
        null,
        DequeueStrategy.TRAVERSE,
        List.of(),
        null);
  }

  /** Whether a stuck group blocks those behind it. */
  public enum DequeueStrategy {
    @JsonProperty("fifo")
    FIFO,
    @JsonProperty("traverse")
    TRAVERSE
  }

  /** Amounts kept free for the queue. */
  @Model
  public record Guarantee(@ResourceList Map<String, String> resource) {
    public Guarantee {
      resource = Absent.asEmpty(resource);
    }
  }

  /** Node groups to seek and to avoid. */
  @Model
  public record Affinity(
      @Nullable NodeGroups nodeGroupAffinity, @Nullable NodeGroups nodeGroupAntiAffinity) {}

  /** Values of the node label {@code volcano.sh/nodegroup-name}. */
  @Model
  public record NodeGroups(
      @JsonProperty("requiredDuringSchedulingIgnoredDuringExecution") List<String> required,
      @JsonProperty("preferredDuringSchedulingIgnoredDuringExecution") List<String> preferred) {
    public NodeGroups {
      required = Absent.asEmpty(required);
      preferred = Absent.asEmpty(preferred);
    }
  }

  /** Another cluster that takes the queue's work. */
  @Model
  public record Cluster(
      @Nullable String name, @Int32 int weight, @ResourceList Map<String, String> capacity) {
    public Cluster {
      capacity = Absent.asEmpty(capacity);
    }
  }
}
