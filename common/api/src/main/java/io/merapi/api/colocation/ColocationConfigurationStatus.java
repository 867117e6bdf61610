package io.merapi.api.colocation;

import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.StandardCondition;
import java.util.List;

/** Nothing writes it, here or in Volcano. */
@Model
public record ColocationConfigurationStatus(List<StandardCondition> conditions) {
  public ColocationConfigurationStatus {
    conditions = Absent.asEmpty(conditions);
  }
}
