package io.merapi.server;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.WorkQueue;
import io.merapi.kube.WriteOrder;
import io.merapi.translate.Pods;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells pods why they wait. The reason goes in {@code status.message}, which {@code kubectl
 * describe} shows long after the event has expired, and which keeps a restart from repeating the
 * event.
 */
final class PodReasons {
  // Few, so that explanations never crowd out binds.
  private static final int WORKERS = 2;

  private final KubernetesClient client;
  private final OurPods pods;
  private final EventRecorder events;
  private final Map<PodRef, String> untold = new ConcurrentHashMap<>();
  private final WorkQueue<PodRef> queue = new WorkQueue<>("pod-reasons", this::reconcile);

  PodReasons(KubernetesClient client, OurPods pods, EventRecorder events) {
    this.client = client;
    this.pods = pods;
    this.events = events;
    pods.listen(
        pod -> {
          if (hasOutdatedReason(pod)) {
            queue.add(Pods.refOf(pod));
          }
        },
        untold::remove);
  }

  void start(WriteOrder order) {
    order.startStatuses(queue, WORKERS);
  }

  void tell(PodRef pod, String reason) {
    untold.put(pod, reason);
    queue.add(pod);
  }

  void cancel(PodRef pod) {
    untold.remove(pod);
  }

  private void reconcile(PodRef ref) {
    // The pod is read first: a nomination after this point makes the write below conflict.
    Pod pod = pods.find(ref).orElse(null);
    String reason = untold.get(ref);
    try {
      if (pod != null && hasOutdatedReason(pod)) {
        MergePatch.of(pod).ifUnchanged().set(null, "status", "message").applyToStatus(client);
      } else if (pod != null && reason != null && OurPods.needsNode(pod)) {
        write(pod, reason);
      }
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
    if (reason != null) {
      untold.remove(ref, reason);
    }
  }

  private void write(Pod pod, String reason) {
    String message = PodMessages.mark(reason);
    if (message.equals(pod.getStatus().getMessage())) {
      return;
    }
    MergePatch<Pod> patch = MergePatch.of(pod).ifUnchanged().set(message, "status", "message");
    // Once the gate is off, the condition is kube-scheduler's to write.
    if (pods.isDirect(pod) && PodMessages.unscheduled(pod).isEmpty()) {
      PodMessages.hold(patch, pod, message);
    } else if (pods.isDirect(pod) || PodMessages.hasOurGate(pod)) {
      PodMessages.reword(patch, pod, message);
    }
    patch.applyToStatus(client);
    events.warning(pod, "FailedScheduling", reason);
  }

  /** An ungated pod can be bound before the nomination that would have wiped its reason. */
  private static boolean hasOutdatedReason(Pod pod) {
    return Pods.nodeOf(pod) != null
        && pod.getStatus() != null
        && PodMessages.isMarked(pod.getStatus().getMessage());
  }
}
