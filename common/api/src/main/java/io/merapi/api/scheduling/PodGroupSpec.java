package io.merapi.api.scheduling;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.ObjectName;
import io.merapi.api.schema.ResourceList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** What a gang needs in order to start. */
@Model
public record PodGroupSpec(
    @JsonPropertyDescription("No pod starts until this many can.") @Int32 @Min(0) int minMember,
    @JsonPropertyDescription("The fewest pods of each task, by the pods' volcano.sh/task-spec.")
        @JsonDeserialize(contentUsing = Int32.Reader.class)
        Map<String, Integer> minTaskMember,
    @JsonPropertyDescription("The room that the queue must have to admit the group.") @ResourceList
        Map<String, String> minResources,
    @JsonPropertyDescription("The queue that is charged for the pods.")
        @ObjectName
        @Default(Queue.DEFAULT)
        String queue,
    @JsonPropertyDescription("The PriorityClass that ranks the group among those that wait.")
        @Size(max = 253)
        @Nullable String priorityClassName,
    @JsonPropertyDescription("How close together the pods must be.")
        @Nullable NetworkTopology networkTopology,
    @JsonPropertyDescription("Rules that split the pods into smaller gangs.")
        List<SubGroupPolicy> subGroupPolicy) {

  public PodGroupSpec {
    minTaskMember = Absent.asEmpty(minTaskMember);
    minResources = Absent.asEmpty(minResources);
    queue = requireNonNullElse(queue, Queue.DEFAULT);
    subGroupPolicy = Absent.asEmpty(subGroupPolicy);
  }
}
