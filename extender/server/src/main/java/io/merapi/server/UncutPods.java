package io.merapi.server;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.PodPhases;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.FailedCuts;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WorkQueue;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Fails the pods whose MIG instances their node has given up on. A bound pod cannot be unbound, so
 * only its end frees its grant, and lets its controller make another. No node has that right
 * itself.
 */
final class UncutPods {
  private static final String REASON = "MigInstanceFailed";
  private static final String FAILED_AT = "merapi.io/mig-failed-at";
  private static final int LONGEST_CAUSE = 1000;

  private final KubernetesClient client;
  private final EventRecorder events;
  private final Watch<Node> nodes;
  private final Watch<Pod> pods;
  private final WorkQueue<String> queue = new WorkQueue<>("uncut-pods", this::reconcile);

  /** Its work waits for {@link #start}. */
  UncutPods(KubernetesClient client, Watches watches, EventRecorder events) {
    this.client = client;
    this.events = events;
    nodes = watches.of(Node.class);
    pods = watches.of(Pod.class);
    nodes.listen((before, after) -> {
      if (after != null
          && !failuresOf(after).isEmpty()
          && (before == null || !failuresOf(before).equals(failuresOf(after)))) {
        queue.add(Watch.key(after));
      }
    });
    // The watch of pods may lag behind that of nodes, and a container may come to wait later.
    pods.listen((before, after) -> {
      if (after != null) {
        nodes
            .get(nodeOf(after))
            .filter(node -> failuresOf(node).contains(after.getMetadata().getUid()))
            .map(Watch::key)
            .ifPresent(queue::add);
      }
    });
  }

  void start() {
    queue.start(1);
  }

  /** Why the pod is to be failed, if the node names it and has a say over it. */
  static Optional<String> causeFor(Pod pod, String node, Map<String, String> failures) {
    String cause = failures.get(pod.getMetadata().getUid());
    if (cause == null
        || !nodeOf(pod).equals(node)
        || PodPhases.hasEnded(pod)
        || !waits(pod)
        || !hasInstance(pod)) {
      return Optional.empty();
    }
    return Optional.of(
        ("Node %s cannot cut its MIG instance: %." + LONGEST_CAUSE + "s").formatted(node, cause));
  }

  private void reconcile(String node) {
    Map<String, String> failures =
        FailedCuts.parse(nodes.get(node).map(UncutPods::failuresOf).orElse(""));
    RuntimeException refusal = null;
    for (Pod pod : pods.list()) {
      try {
        causeFor(pod, node, failures).ifPresent(cause -> fail(pod, cause));
      } catch (KubernetesClientException failure) {
        refusal = Failures.isGone(failure) ? refusal : failure;
      }
    }
    if (refusal != null) {
      throw refusal;
    }
  }

  /** The kubelet would undo a change to the status alone. With an annotation, it ends the pod. */
  private void fail(Pod pod, String cause) {
    MergePatch.of(pod)
        .ifUnchanged()
        .set(Instant.now().toString(), "metadata", "annotations", FAILED_AT)
        .set("Failed", "status", "phase")
        .set(REASON, "status", "reason")
        .set(cause, "status", "message")
        .applyToStatus(client);
    events.warning(pod, REASON, cause);
  }

  private static String failuresOf(Node node) {
    return Metadata.annotation(node, VgpuNames.MIG_FAILURES).orElse("");
  }

  private static String nodeOf(Pod pod) {
    return Objects.requireNonNullElse(pod.getSpec().getNodeName(), "");
  }

  /** The node's word may be stale, and must not end a pod that lacks nothing. */
  private static boolean waits(Pod pod) {
    PodStatus status = pod.getStatus();
    return status == null
        || !"Running".equals(status.getPhase())
        || Stream.of(status.getContainerStatuses(), status.getInitContainerStatuses())
            .flatMap(statuses -> Absent.asEmpty(statuses).stream())
            .map(ContainerStatus::getState)
            .anyMatch(state -> state != null && state.getWaiting() != null);
  }

  private static boolean hasInstance(Pod pod) {
    try {
      return Grants.parse(Metadata.annotation(pod, VgpuNames.GRANTS).orElse("")).stream()
          .flatMap(List::stream)
          .anyMatch(share -> share.cut() != null);
    } catch (IllegalArgumentException _) {
      return false;
    }
  }
}
