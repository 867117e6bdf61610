package io.merapi.engine.spec;

import java.util.Map;
import java.util.Set;

/**
 * When pods are moved off hot nodes.
 *
 * @param interval between looks, in milliseconds
 * @param cool a node below all of these takes pods
 * @param hot a node above any of these loses pods
 * @param queues and {@code labels} choose the pods that may move, unless they are empty
 */
public record Rescheduling(
    long interval,
    Levels cool,
    Levels hot,
    Set<String> queues,
    Map<String, String> labels,
    boolean onlyRevocable) {
  /** Fractions of a node. */
  public record Levels(double cpu, double memory, double pods) {
    public static final Levels NONE = new Levels(0, 0, 0);

    public Levels plus(Levels other, double times) {
      return new Levels(
          cpu + times * other.cpu, memory + times * other.memory, pods + times * other.pods);
    }

    public boolean areAllBelow(Levels marks) {
      return cpu < marks.cpu && memory < marks.memory && pods < marks.pods;
    }

    /** The most by which one is above its mark, which is negative if none reaches it. */
    public double excessOver(Levels marks) {
      return Math.max(Math.max(cpu - marks.cpu, memory - marks.memory), pods - marks.pods);
    }
  }
}
