package io.merapi.server;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.PodRef;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.WorkQueue;
import io.merapi.translate.Pods;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each unbound pod's nomination and gate as the engine wants them, and reports
 * kube-scheduler's refusals. A nomination that no plan backs is cleared, as it keeps other pods off
 * its node.
 */
final class Nominations {
  private static final int WORKERS = 16;
  private static final Duration BETWEEN_LOOKS_AT_DEVICES = Duration.ofMillis(50);

  private final KubernetesClient client;
  private final OurPods pods;
  private final Predicate<Pod> awaitsDevices;
  private final Consumer<Event> engine;
  private final Map<PodRef, Nomination> wanted = new ConcurrentHashMap<>();
  private final WorkQueue<PodRef> queue = new WorkQueue<>("nominations", this::reconcile);

  /** One nomination of one pod. The queue gives a pod to one worker at a time. */
  private static final class Nomination {
    final String node;

    /** The pod as our last write left it. Refusals from before that are about an earlier plan. */
    volatile @Nullable Pod written;

    Nomination(String node) {
      this.node = node;
    }
  }

  Nominations(
      KubernetesClient client, OurPods pods, Predicate<Pod> awaitsDevices, Consumer<Event> engine) {
    this.client = client;
    this.pods = pods;
    this.awaitsDevices = awaitsDevices;
    this.engine = engine;
    pods.listen(this::noteChange, wanted::remove);
  }

  void start() {
    queue.start(WORKERS);
  }

  /** The pods that are on their way through kube-scheduler. */
  int outstanding() {
    return wanted.size();
  }

  void nominate(PodRef pod, String node) {
    wanted.put(pod, new Nomination(node));
    queue.add(pod);
  }

  void withdraw(PodRef pod) {
    wanted.remove(pod);
    queue.add(pod);
  }

  private void noteChange(Pod pod) {
    if (OurPods.needsNode(pod) && !pods.isDirect(pod)) {
      queue.add(Pods.refOf(pod));
    } else {
      wanted.remove(Pods.refOf(pod));
    }
  }

  private void reconcile(PodRef ref) {
    Pod pod = pods.find(ref).filter(OurPods::needsNode).orElse(null);
    Nomination nomination = wanted.get(ref);
    try {
      if (pod == null) {
        wanted.remove(ref);
      } else if (nomination == null) {
        reportRefusal(pod);
        clear(pod);
      } else if (awaitsDevices.test(pod)) {
        queue.addAfter(ref, BETWEEN_LOOKS_AT_DEVICES);
      } else {
        uphold(newerOf(pod, nomination.written), nomination);
      }
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }

  private void uphold(Pod pod, Nomination nomination) {
    if (nomination.written != null && reportRefusal(pod)) {
      return;
    }
    // kube-scheduler does not write a refusal that is already there, so the old one must go. And
    // if it has just failed an earlier try, this write is what wakes the pod again.
    String planned = PodMessages.mark("planned for node " + nomination.node);
    Pod current = pod;
    if (!nomination.node.equals(PodMessages.nominationOf(pod))
        || !PodMessages.conditionMessage(pod).orElse(planned).equals(planned)) {
      MergePatch<Pod> patch =
          MergePatch.of(pod).ifUnchanged().set(nomination.node, "status", "nominatedNodeName");
      if (PodMessages.isMarked(pod.getStatus().getMessage())) {
        patch.set(null, "status", "message");
      }
      PodMessages.reword(patch, pod, planned);
      current = patch.applyToStatus(client);
    }
    nomination.written = current;
    if (PodMessages.hasOurGate(current)) {
      List<PodSchedulingGate> others = PodMessages.gatesOfOthers(current);
      nomination.written =
          MergePatch.of(current).ifUnchanged().set(others, "spec", "schedulingGates").apply(client);
    }
  }

  private void clear(Pod pod) {
    if (PodMessages.nominationOf(pod) != null) {
      MergePatch<Pod> patch =
          MergePatch.of(pod).ifUnchanged().set(null, "status", "nominatedNodeName");
      if (PodMessages.refusalOf(pod).isEmpty()) {
        PodMessages.reword(patch, pod, PodMessages.mark("the plan for its gang was dropped"));
      }
      patch.applyToStatus(client);
    }
  }

  /** Returns whether there is a refusal. */
  private boolean reportRefusal(Pod pod) {
    Optional<String> refusal = PodMessages.refusalOf(pod);
    refusal.ifPresent(message ->
        engine.accept(
            new Event.SchedulerRefused(
                pod.getMetadata().getUid(), message, isAfterFilter(message))));
    return refusal.isPresent();
  }

  private static boolean isAfterFilter(String message) {
    return Stream.of("running Reserve plugin", "running Permit plugin", "running PreBind plugin")
        .anyMatch(message::contains);
  }

  /** The watch may not have shown our own write yet. */
  private static Pod newerOf(Pod cached, @Nullable Pod written) {
    return written != null && versionOf(written) > versionOf(cached) ? written : cached;
  }

  private static long versionOf(Pod pod) {
    return Long.parseLong(pod.getMetadata().getResourceVersion());
  }
}
