package io.merapi.engine.scoring;

/**
 * How good a node is, or some nodes together. No points make up for another shard or a lower node
 * group.
 *
 * @param micropoints whole, so that scores which cancel out leave a tie and not rounding noise
 */
public record Merit(long groupRank, double micropoints) implements Comparable<Merit> {
  public static final Merit NONE = new Merit(0, 0);

  static Merit of(long groupRank, double points) {
    // Adding zero turns -0.0, which would compare as less, into 0.0.
    return new Merit(groupRank, Math.rint(points * 1e6) + 0.0);
  }

  public Merit plus(Merit other, long copies) {
    return new Merit(
        groupRank + other.groupRank * copies, micropoints + other.micropoints * copies);
  }

  @Override
  public int compareTo(Merit other) {
    return groupRank != other.groupRank
        ? Long.compare(groupRank, other.groupRank)
        : Double.compare(micropoints, other.micropoints);
  }
}
