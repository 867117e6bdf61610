package io.merapi.engine.protocol;

import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that the engine wants done, or said. */
public sealed interface Decision {
  /** Point kube-scheduler at this node, and let the pod through its gate. */
  record Nominate(PodRef pod, String node) implements Decision {}

  /** Take the nomination back, and fail the pod's bind call if one is held. */
  record Withdraw(PodRef pod, String reason) implements Decision {}

  /** Bind these pods, which have all reached the barrier. */
  record Bind(List<Placement> placements) implements Decision {}

  /** Tell a pod why it waits. */
  record PodWaits(PodRef pod, String message) implements Decision {}

  /**
   * The status that a PodGroup should have.
   *
   * @param whole whether its minimum is placed, so that any reason is about its extra members
   */
  record GroupReport(
      GroupRef group,
      String uid,
      GroupPhase phase,
      int running,
      int succeeded,
      int failed,
      boolean whole,
      @Nullable Reason reason)
      implements Decision {}

  /** The status that a HyperNode should have. */
  record DomainReport(String name, int nodeCount, List<String> faults) implements Decision {}

  /** One pod on one node. */
  record Placement(PodRef pod, String node) {}
}
