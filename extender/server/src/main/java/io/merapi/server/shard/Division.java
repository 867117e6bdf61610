package io.merapi.server.shard;

import io.merapi.translate.configuration.ShardingConfiguration.AllocationRate;
import io.merapi.translate.configuration.ShardingConfiguration.NodeLimit;
import io.merapi.translate.configuration.ShardingConfiguration.Shard;
import io.merapi.translate.configuration.ShardingConfiguration.ShardPolicy;
import io.merapi.translate.configuration.ShardingConfiguration.Warmup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Works out which nodes each shard is to have. */
final class Division {
  private Division() {}

  /**
   * A node, and how many percent of its CPU are requested.
   *
   * @param isPromised whether room on it is planned or reserved. It then stays where it is, or the
   *     very evictions that make the room could take it out of its shard.
   */
  record Candidate(
      String name, Map<String, String> labels, int percentRequested, boolean isPromised) {}

  /**
   * Each shard takes its nodes from those that the shards before it have left.
   *
   * @param present what each has now, which settles ties so that no node moves for nothing
   * @return by shard, in the order of their names
   */
  static Map<String, List<String>> of(
      List<Shard> shards, List<Candidate> nodes, Map<String, Set<String>> present) {
    List<Candidate> left = new ArrayList<>(nodes);
    Map<String, List<String>> division = new HashMap<>();
    Map<String, String> pinned = new HashMap<>();
    for (Shard shard : shards) {
      Set<String> own = present.getOrDefault(shard.name(), Set.of());
      nodes.stream()
          .filter(node -> node.isPromised() && own.contains(node.name()))
          .forEach(node -> pinned.putIfAbsent(node.name(), shard.name()));
    }
    for (Shard shard : shards) {
      Set<String> own = present.getOrDefault(shard.name(), Set.of());
      List<String> taken =
          left.stream()
              .filter(node ->
                  pinned.containsKey(node.name())
                      ? shard.name().equals(pinned.get(node.name()))
                      : shard.policies().stream().allMatch(policy -> accepts(policy, node)))
              .sorted(
                  Comparator.comparing((Candidate node) -> !pinned.containsKey(node.name()))
                      .thenComparingDouble(node -> -scoreOf(shard, node))
                      .thenComparing(node -> !own.contains(node.name()))
                      .thenComparing(Candidate::name))
              .limit(limitOf(shard).most())
              .map(Candidate::name)
              .sorted()
              .toList();
      Set<String> names = Set.copyOf(taken);
      left.removeIf(node -> names.contains(node.name()));
      division.put(shard.name(), taken);
    }
    return division;
  }

  static NodeLimit limitOf(Shard shard) {
    int least = 0;
    int most = Integer.MAX_VALUE;
    for (ShardPolicy policy : shard.policies()) {
      if (policy instanceof NodeLimit limit) {
        least = Math.max(least, limit.least());
        most = Math.min(most, limit.most());
      }
    }
    return new NodeLimit(least, most);
  }

  private static boolean accepts(ShardPolicy policy, Candidate node) {
    return !(policy instanceof AllocationRate rate)
        || (node.percentRequested() >= rate.least() && node.percentRequested() <= rate.most());
  }

  private static double scoreOf(Shard shard, Candidate node) {
    double score = 0;
    for (ShardPolicy policy : shard.policies()) {
      score +=
          switch (policy) {
            case AllocationRate(int weight, int least, int most) ->
                least == most
                    ? weight
                    : weight * (node.percentRequested() - least) / (double) (most - least);
            case Warmup(int weight, String label, String value) ->
                value.equals(node.labels().get(label)) ? weight : 0;
            case NodeLimit _ -> 0;
          };
    }
    return score;
  }
}
