package io.merapi.api.shard;

import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the shard's scheduler says.
 *
 * @param nodesToAdd those that it is to have, and another still uses
 * @param nodesToRemove those that it still uses, and is to give up
 */
@Model
public record NodeShardStatus(
    List<String> nodesInUse,
    List<String> nodesToAdd,
    List<String> nodesToRemove,
    @Nullable String lastUpdateTime) {
  public NodeShardStatus {
    nodesInUse = Absent.asEmpty(nodesInUse);
    nodesToAdd = Absent.asEmpty(nodesToAdd);
    nodesToRemove = Absent.asEmpty(nodesToRemove);
  }
}
