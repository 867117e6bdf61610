package io.merapi.translate;

import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupSpec;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.scheduling.QueueAccess;
import io.merapi.engine.spec.GroupRef;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds PodGroups to their queues' lists. It remembers what each was last let in with, to tell a
 * list that was narrowed under a group from a group that was edited to get round one. A tenant can
 * write all of a PodGroup, so that record cannot be kept there.
 */
final class QueueGates {
  private final Map<String, QueueAccess> queues = new HashMap<>();
  private final Map<GroupRef, PodGroupSpec> letIn = new HashMap<>();

  /**
   * How a group stands with its queue.
   *
   * @param queue the one that is charged for its pods
   * @param priorityClass the one that counts, or empty
   * @param refusal why it may start nothing, or null
   * @param dismissal why it may only be repaired, or null
   */
  record Standing(
      String queue, String priorityClass, @Nullable String refusal, @Nullable String dismissal) {
    private static Standing by(
        PodGroupSpec spec, @Nullable String refusal, @Nullable String dismissal) {
      return new Standing(
          spec.queue(),
          Objects.requireNonNullElse(spec.priorityClassName(), ""),
          refusal,
          dismissal);
    }
  }

  /** Notes a queue; with none, its removal. Returns whether that can change any standing. */
  boolean describeQueue(String name, @Nullable Queue queue) {
    QueueAccess access = queue == null ? null : QueueAccess.of(queue);
    return !Objects.equals(access, access == null ? queues.remove(name) : queues.put(name, access));
  }

  void forget(GroupRef group) {
    letIn.remove(group);
  }

  /** For a group that does not exist. */
  Standing foresee(PodGroup group) {
    return Standing.by(group.getSpec(), faultOf(group), null);
  }

  Standing judge(PodGroup group) {
    GroupRef ref = GroupReading.refOf(group);
    PodGroupSpec spec = group.getSpec();
    String why = faultOf(group);
    if (why == null) {
      // A queue that is yet to be made has let nobody in.
      if (queues.containsKey(spec.queue())) {
        letIn.put(ref, spec);
      }
      return Standing.by(spec, null, null);
    }
    return spec.equals(letIn.get(ref))
        ? Standing.by(spec, null, why)
        : Standing.by(letIn.getOrDefault(ref, spec), why, null);
  }

  private @Nullable String faultOf(PodGroup group) {
    var faults =
        QueueAccess.faults(
            name -> Optional.ofNullable(queues.get(name)),
            group.getSpec().queue(),
            group.getMetadata().getNamespace(),
            group.getSpec().priorityClassName());
    return faults.isEmpty() ? null : faults.getFirst().message();
  }
}
