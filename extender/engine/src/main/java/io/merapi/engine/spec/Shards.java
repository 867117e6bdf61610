package io.merapi.engine.spec;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the two kinds of work keep to their own nodes.
 *
 * @param agent for the pods that named the direct lane's scheduler, whichever lane they take
 * @param agentChoice their own way to choose among nodes, or null
 */
public record Shards(Shard batch, Shard agent, @Nullable NodeChoice agentChoice) {
  public static final Shards NONE = new Shards(Shard.NONE, Shard.NONE, null);

  /** What a pod makes of the nodes outside its shard. */
  public enum Mode {
    NONE,
    /** It takes them only when its own will not do. */
    SOFT,
    HARD
  }

  /** A NodeShard, with the nodes that may be used now. */
  public record Shard(String name, Mode mode, Set<String> nodes) {
    public static final Shard NONE = new Shard("", Mode.NONE, Set.of());
  }

  public Shard of(ShapeSpec shape) {
    return shape.preferences().isAgent() ? agent : batch;
  }

  /** Equal for the nodes that are in the same shards. */
  public int placeOf(String node) {
    return (batch.nodes().contains(node) ? 1 : 0) + (agent.nodes().contains(node) ? 2 : 0);
  }
}
