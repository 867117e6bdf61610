package io.merapi.engine.protocol;

import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.PodSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The whole cluster at one moment, as a flat copy that any thread may read. */
public record Overview(
    List<OfQueue> queues,
    List<OfDomain> domains,
    List<OfNode> nodes,
    List<GroupSpec> groups,
    List<Waiter> waiters) {

  /** The root has no parent. */
  public record OfQueue(QueueUsage usage, @Nullable String parent) {}

  public record OfDomain(String name, int tier, @Nullable String parent) {}

  /** Its pods are those that are bound to it. */
  public record OfNode(
      NodeSpec spec, @Nullable String domain, boolean isReserved, List<PodSpec> pods) {}

  /**
   * A gang whose minimum waits. They are listed in the order of their turns.
   *
   * @param reason the last that it was given, or null
   */
  public record Waiter(
      GroupSpec group,
      int pods,
      double gpus,
      @Nullable Reason reason,
      @Nullable Long estimatedStart) {}
}
