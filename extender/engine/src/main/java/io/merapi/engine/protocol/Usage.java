package io.merapi.engine.protocol;

import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who holds and awaits what at one moment, for metrics. It is a flat copy that any thread may read,
 * so that grouping and sorting cost the engine nothing.
 */
public record Usage(
    List<QueueUsage> queues,
    List<OfNamespace> namespaces,
    List<OfGang> gangs,
    List<Room> room,
    List<SharedNode> sharedNodes) {

  /** A namespace, whose share is the largest fraction of the cluster that it holds. */
  public record OfNamespace(String name, int weight, double share) {}

  /**
   * A PodGroup that has not completed.
   *
   * @param share the largest fraction of the cluster that it holds
   * @param lacking how many members its minimum has no place for
   * @param cause why its minimum waits, or null if it has been given no reason
   * @param broken whether it holds room without its minimum
   * @param lastStartedAt when its latest pod started, or null
   */
  public record OfGang(
      GroupSpec spec,
      double share,
      int lacking,
      Reason.@Nullable Cause cause,
      boolean broken,
      @Nullable Long lastStartedAt) {}

  /**
   * One extended resource, on the nodes in service.
   *
   * @param fragmented what is free on nodes that cannot give all of theirs
   * @param largestByTier the most that is free in one HyperNode of each tier
   */
  public record Room(
      String resource,
      long allocatable,
      long free,
      long fragmented,
      long largestOnANode,
      Map<Integer, Long> largestByTier) {}

  /** A node with shared cards, and its pods, whose grants name the cards. */
  public record SharedNode(String name, List<CardSpec> cards, List<PodSpec> pods) {}
}
