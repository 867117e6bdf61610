package io.merapi.sandbox.simulator;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The statuses that a kubelet would report over a pod's life. */
final class PodStatuses {
  /**
   * A container's ID holds its start in milliseconds, where the status has only seconds. It also
   * tells the pods that we started from those whose phase someone else set, even after a restart.
   */
  private static final Pattern CONTAINER_ID = Pattern.compile("simulated://(\\d{1,18})-.*");

  private PodStatuses() {}

  /** When the simulator started the pod, if it did. */
  static Optional<Instant> started(Pod pod) {
    return pod.getStatus().getContainerStatuses().stream()
        .map(status -> CONTAINER_ID.matcher(String.valueOf(status.getContainerID())))
        .filter(Matcher::matches)
        .map(id -> Instant.ofEpochMilli(Long.parseLong(id.group(1))))
        .findFirst();
  }

  static PodStatus running(Pod pod, Instant now) {
    ContainerState running = new ContainerStateBuilder().withNewRunning(now.toString()).build();
    PodStatus next = inState(pod, "Running", running, now, now);
    setConditions(
        next, true, now, "PodReadyToStartContainers", "Initialized", "ContainersReady", "Ready");
    return next;
  }

  static PodStatus ended(Pod pod, int exitCode, Instant now) {
    Instant start = started(pod).orElse(now);
    String phase = exitCode == 0 ? "Succeeded" : "Failed";
    PodStatus next = inState(pod, phase, terminated(exitCode, start, now), start, now);
    setConditions(next, false, now, "PodReadyToStartContainers", "ContainersReady", "Ready");
    return next;
  }

  private static PodStatus inState(
      Pod pod, String phase, ContainerState state, Instant start, Instant now) {
    List<ContainerStatus> initContainers = new ArrayList<>();
    for (Container container : pod.getSpec().getInitContainers()) {
      boolean sidecar = "Always".equals(container.getRestartPolicy());
      boolean runs = sidecar && state.getRunning() != null;
      ContainerStatus status =
          status(container, runs ? state : terminated(0, start, sidecar ? now : start), start);
      status.setReady(runs || !sidecar);
      initContainers.add(status);
    }
    return new PodStatusBuilder(pod.getStatus())
        .withPhase(phase)
        .withObservedGeneration(pod.getMetadata().getGeneration())
        .withStartTime(start.toString())
        .withInitContainerStatuses(initContainers)
        .withContainerStatuses(
            pod.getSpec().getContainers().stream().map(c -> status(c, state, start)).toList())
        // A kubelet's status has no place for why the pod once waited.
        .withReason(null)
        .withMessage(null)
        .build();
  }

  private static ContainerStatus status(Container container, ContainerState state, Instant start) {
    return new ContainerStatusBuilder()
        .withName(container.getName())
        .withImage(container.getImage())
        .withImageID("")
        .withContainerID("simulated://" + start.toEpochMilli() + "-" + container.getName())
        .withRestartCount(0)
        .withStarted(state.getRunning() != null)
        .withReady(state.getRunning() != null)
        .withState(state)
        .build();
  }

  private static ContainerState terminated(int exitCode, Instant start, Instant end) {
    return new ContainerStateBuilder()
        .withNewTerminated()
        .withExitCode(exitCode)
        .withReason(exitCode == 0 ? "Completed" : "Error")
        .withStartedAt(start.toString())
        .withFinishedAt(end.toString())
        .endTerminated()
        .build();
  }

  private static void setConditions(PodStatus status, boolean value, Instant now, String... types) {
    for (String type : types) {
      status.getConditions().removeIf(condition -> type.equals(condition.getType()));
      status
          .getConditions()
          .add(
              new PodConditionBuilder()
                  .withType(type)
                  .withStatus(value ? "True" : "False")
                  .withLastTransitionTime(now.toString())
                  .build());
    }
  }
}
