package io.merapi.translate.configuration;

import java.time.Duration;
import java.util.List;

/**
 * A {@code sharding.yaml}: how the nodes are to be divided.
 *
 * @param shards in the order in which they take nodes
 * @param followsEvents whether a change to a node or its load divides them again, before the period
 *     is over
 * @param warnings one for each thing in it that has no effect
 */
public record ShardingConfiguration(
    List<Shard> shards, Duration period, boolean followsEvents, List<String> warnings) {

  /** What one scheduler is to get. */
  public record Shard(String name, String type, List<ShardPolicy> policies) {}

  /** One step in the choice of a shard's nodes. */
  public sealed interface ShardPolicy {}

  /** Takes the nodes with so many percent of their CPU requested, the fullest first. */
  public record AllocationRate(int weight, int least, int most) implements ShardPolicy {}

  /** Takes the nodes with this label first. */
  public record Warmup(int weight, String label, String value) implements ShardPolicy {}

  /** Takes no more than the most, and warns of fewer than the least. */
  public record NodeLimit(int least, int most) implements ShardPolicy {}

  /** Throws {@link InvalidConfigurationException} for a file that must not be used. */
  public static ShardingConfiguration parse(byte[] yaml) {
    return new ShardingReader().read(Field.parse(yaml));
  }
}
