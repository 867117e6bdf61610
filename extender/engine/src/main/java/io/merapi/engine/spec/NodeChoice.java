package io.merapi.engine.spec;

import java.util.Map;

/**
 * What the scheduler configuration says about the choice among nodes.
 *
 * @param weights of the scores that count, each above zero
 * @param packingWeights each resource's weight in {@link Score#BINPACK}, where it is not the
 *     default
 * @param avoidsStranding whether that score goes first by the GPUs that a pod would strand
 * @param scarceResources each resource's weight in {@link Score#SCARCE_RESOURCES}
 * @param proportions by device, what pods that need none of these must leave free for each idle one
 * @param ordersTasks whether a gang's {@link TaskTopology} orders its pods
 */
public record NodeChoice(
    Map<Score, Integer> weights,
    Map<String, Integer> packingWeights,
    boolean avoidsStranding,
    ResourceStrategy strategy,
    Map<String, Integer> scarceResources,
    Map<String, Resources> proportions,
    DomainPacking domains,
    boolean ordersTasks) {
  /** What the shipped configuration says. */
  public static final NodeChoice DEFAULT =
      new NodeChoice(
          Map.of(
              Score.BINPACK,
              1,
              Score.NODE_AFFINITY,
              2,
              Score.POD_AFFINITY,
              2,
              Score.TOPOLOGY_SPREAD,
              2,
              Score.SOFT_TAINTS,
              3,
              Score.TASK_TOPOLOGY,
              10,
              Score.DOMAINS,
              1,
              Score.NUMA,
              1),
          Map.of(),
          true,
          ResourceStrategy.NONE,
          Map.of(),
          Map.of(),
          DomainPacking.DEFAULT,
          true);

  /** The reasons to prefer one node to another. */
  public enum Score {
    BINPACK,
    LEAST_REQUESTED,
    MOST_REQUESTED,
    BALANCED_RESOURCES,
    RESOURCE_STRATEGY,
    SCARCE_RESOURCES,
    NODE_AFFINITY,
    SOFT_TAINTS,
    IMAGE_LOCALITY,
    POD_AFFINITY,
    TOPOLOGY_SPREAD,
    TASK_TOPOLOGY,
    DOMAINS,
    NUMA,
    CARDS
  }

  public int weightOf(Score score) {
    return weights.getOrDefault(score, 0);
  }
}
