package io.merapi.engine.spec;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pod of any scheduler.
 *
 * @param node where the pod is bound, or null
 * @param membership null for a pod of another scheduler, which is only counted
 * @param grant the cards that its binding has recorded
 */
public record PodSpec(
    PodRef ref,
    Map<String, String> labels,
    ShapeSpec shape,
    @Nullable String node,
    Phase phase,
    boolean terminating,
    PodTimes times,
    @Nullable Membership membership,
    Grant grant) {

  /** How far the pod's containers have come. */
  public enum Phase {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED
  }

  /**
   * A pod's place in its gang.
   *
   * @param role its task name, or empty
   * @param rank its index among the pods of its task, or 0 if only its name tells
   * @param obstacle why it can start nowhere yet, as words that follow its name, or null
   * @param needsVolumes whether volumes must be provisioned before it can be bound
   * @param gated whether it still has our gate, and so is unknown to kube-scheduler's queue
   * @param direct whether it is bound without kube-scheduler
   */
  public record Membership(
      GroupRef group,
      String role,
      int rank,
      int priority,
      @Nullable String obstacle,
      boolean needsVolumes,
      boolean gated,
      boolean direct,
      Disruption disruption) {}

  /** The same pod under another identity. */
  public PodSpec as(String uid, String name) {
    return new PodSpec(
        new PodRef(uid, ref.namespace(), name),
        labels,
        shape,
        node,
        phase,
        terminating,
        times,
        membership,
        grant);
  }

  public PodSpec with(ShapeSpec newShape) {
    return new PodSpec(ref, labels, newShape, node, phase, terminating, times, membership, grant);
  }

  public boolean hasEnded() {
    return phase == Phase.SUCCEEDED || phase == Phase.FAILED;
  }

  /** Whether the pod takes up room, as it does until it has ended or is gone. */
  public boolean holdsRoom() {
    return node != null && !hasEnded();
  }

  public boolean needsNode() {
    return node == null && !hasEnded() && !terminating;
  }
}
