package io.merapi.api.topology;

import io.fabric8.generator.annotation.Min;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.StandardCondition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many nodes a domain holds, and whether it is usable. */
@Model
public record HyperNodeStatus(
    @Min(0) @Nullable Long nodeCount, List<StandardCondition> conditions) {
  public HyperNodeStatus {
    conditions = Absent.asEmpty(conditions);
  }
}
