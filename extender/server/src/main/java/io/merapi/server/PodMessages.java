package io.merapi.server;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.merapi.api.Names;
import io.merapi.api.schema.Absent;
import io.merapi.kube.MergePatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The words on a pod about its scheduling. All of ours are marked, in the verbs' answers too, which
 * kube-scheduler copies into the PodScheduled condition. Any other words there are its own refusal.
 */
final class PodMessages {
  /** The reason of a waiting pod that has no gate, and that autoscalers are to pass over. */
  static final String HELD = "HeldByMerapi";

  private static final String MARK = "merapi: ";
  private static final String POD_SCHEDULED = "PodScheduled";

  private PodMessages() {}

  static String mark(String message) {
    return MARK + message;
  }

  static boolean isMarked(@Nullable String message) {
    return message != null && message.contains(MARK);
  }

  static boolean hasOurGate(Pod pod) {
    return Absent.asEmpty(pod.getSpec().getSchedulingGates()).stream()
        .anyMatch(gate -> Names.GANG_GATE.equals(gate.getName()));
  }

  static List<PodSchedulingGate> gatesOfOthers(Pod pod) {
    return pod.getSpec().getSchedulingGates().stream()
        .filter(gate -> !Names.GANG_GATE.equals(gate.getName()))
        .toList();
  }

  static @Nullable String nominationOf(Pod pod) {
    String node = pod.getStatus() == null ? null : pod.getStatus().getNominatedNodeName();
    return node == null || node.isEmpty() ? null : node;
  }

  /** The message of the condition PodScheduled=False. */
  static Optional<String> conditionMessage(Pod pod) {
    return unscheduled(pod).map(PodCondition::getMessage);
  }

  /** kube-scheduler's words, if they are the latest and we had no part in them. */
  static Optional<String> refusalOf(Pod pod) {
    return unscheduled(pod)
        .filter(condition -> !"SchedulingGated".equals(condition.getReason()))
        .map(PodCondition::getMessage)
        .filter(message -> !isMarked(message));
  }

  /** Adds to a patch the change of that condition's message, if the pod has the condition. */
  static void reword(MergePatch<Pod> patch, Pod pod, String message) {
    unscheduled(pod)
        .ifPresent(
            old -> replace(patch, pod, new PodConditionBuilder(old).withMessage(message).build()));
  }

  /** Adds to a patch the condition PodScheduled=False, for a pod that has none. */
  static void hold(MergePatch<Pod> patch, Pod pod, String message) {
    List<PodCondition> conditions =
        new ArrayList<>(Absent.asEmpty(pod.getStatus().getConditions()));
    conditions.add(
        new PodConditionBuilder()
            .withType(POD_SCHEDULED)
            .withStatus("False")
            .withReason(HELD)
            .withMessage(message)
            .withLastTransitionTime(StatusKeeper.now())
            .build());
    patch.set(conditions, "status", "conditions");
  }

  /** Adds to a patch the replacement of the pod's condition of this type. */
  static void replace(MergePatch<Pod> patch, Pod pod, PodCondition condition) {
    patch.set(
        pod.getStatus().getConditions().stream()
            .map(each -> condition.getType().equals(each.getType()) ? condition : each)
            .toList(),
        "status",
        "conditions");
  }

  /** The condition PodScheduled=False. */
  static Optional<PodCondition> unscheduled(Pod pod) {
    return Absent.asEmpty(pod.getStatus() == null ? null : pod.getStatus().getConditions()).stream()
        .filter(condition ->
            POD_SCHEDULED.equals(condition.getType()) && "False".equals(condition.getStatus()))
        .findFirst();
  }
}
