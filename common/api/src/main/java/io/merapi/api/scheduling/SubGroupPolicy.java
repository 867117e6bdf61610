package io.merapi.api.scheduling;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits some of a group's pods into smaller gangs. */
@Model
public record SubGroupPolicy(
    @Size(max = 253) @Nullable String name,
    @JsonPropertyDescription("Pods in each subgroup.") @Int32 @Min(1) @Default("1")
        int subGroupSize,
    @JsonPropertyDescription("No subgroup starts until this many can.") @Int32 @Min(0) @Default("0")
        int minSubGroups,
    @JsonPropertyDescription("The pods that the rule covers.")
        @Nullable LabelSelector labelSelector,
    @JsonPropertyDescription("Pods that agree on these labels form one subgroup.")
        List<String> matchLabelKeys,
    @JsonPropertyDescription("How close together each subgroup must be.")
        @Nullable NetworkTopology networkTopology) {

  public SubGroupPolicy {
    matchLabelKeys = Absent.asEmpty(matchLabelKeys);
  }
}
