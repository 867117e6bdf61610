package io.merapi.api.shard;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.generator.annotation.Required;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import java.util.List;

/** The nodes that the shard is to have. */
@Model
public record NodeShardSpec(@Required @JsonInclude List<String> nodesDesired) {
  public NodeShardSpec {
    nodesDesired = Absent.asEmpty(nodesDesired);
  }
}
