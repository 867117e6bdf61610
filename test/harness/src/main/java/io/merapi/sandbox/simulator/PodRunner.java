package io.merapi.sandbox.simulator;

import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.JobNames;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts, ends and removes the pods of simulated nodes. */
final class PodRunner {
  private static final String JOB_FINALIZER = "batch.kubernetes.io/job-tracking";
  private static final int KILLED_BY_SIGTERM = 143;

  private final KubernetesClient client;
  private final Watch<Node> nodes;
  private final Watch<Pod> pods;
  private final EventRecorder events;
  private final WorkQueue<String> work = new WorkQueue<>("pods", this::advance);
  private final Map<String, Set<String>> podsByNode = new ConcurrentHashMap<>();
  private final Map<String, String> lastComplaint = new ConcurrentHashMap<>();

  PodRunner(KubernetesClient client, Watch<Node> nodes, Watch<Pod> pods) {
    this.client = client;
    this.nodes = nodes;
    this.pods = pods;
    this.events = new EventRecorder(client, "simulator");
  }

  void start(int workers) {
    pods.listen(this::changed);
    work.start(workers);
  }

  /** Takes over the pods that were bound to a node before it was simulated. */
  void adopt(String node) {
    podsOn(node).forEach(work::add);
  }

  private Set<String> podsOn(String node) {
    return podsByNode.computeIfAbsent(node, _ -> ConcurrentHashMap.newKeySet());
  }

  private void changed(@Nullable Pod before, @Nullable Pod after) {
    if (after != null && after.getSpec().getNodeName() != null) {
      podsOn(after.getSpec().getNodeName()).add(Watch.key(after));
      work.add(Watch.key(after));
    } else if (before != null && before.getSpec().getNodeName() != null) {
      podsOn(before.getSpec().getNodeName()).remove(Watch.key(before));
      lastComplaint.remove(Watch.key(before));
    }
  }

  private void advance(String key) {
    Pod pod = pods.get(key).orElse(null);
    String node = pod == null ? null : pod.getSpec().getNodeName();
    if (pod == null || node == null || Simulator.simulated(nodes, node).isEmpty()) {
      return;
    }
    String phase = pod.getStatus().getPhase();
    Optional<Instant> started = PodStatuses.started(pod);
    boolean fresh = "Pending".equals(phase) && started.isEmpty();
    boolean runs = "Running".equals(phase) && started.isPresent();
    try {
      if (pod.isMarkedForDeletion()) {
        remove(pod, fresh || runs);
      } else if (fresh) {
        write(pod, PodStatuses.running(pod, Instant.now()));
      } else if (runs) {
        Stream.concat(ending(pod).stream(), deadline(pod).stream())
            .min(Comparator.comparing(Ending::after))
            .ifPresent(ending -> endInTime(pod, started.orElseThrow(), ending));
      }
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }

  private void endInTime(Pod pod, Instant started, Ending ending) {
    Instant now = Instant.now();
    Duration left = Duration.between(now, started.plus(ending.after()));
    if (left.isPositive()) {
      work.addAfter(Watch.key(pod), left);
    } else {
      write(pod, PodStatuses.ended(pod, ending.exitCode(), now));
    }
  }

  private static Optional<Ending> deadline(Pod pod) {
    return Optional.ofNullable(pod.getSpec().getActiveDeadlineSeconds())
        .map(seconds -> new Ending(Duration.ofSeconds(seconds), KILLED_BY_SIGTERM));
  }

  private Optional<Ending> ending(Pod pod) {
    try {
      return Ending.of(pod);
    } catch (IllegalArgumentException malformed) {
      String complaint = malformed.getMessage() + "; the pod keeps running";
      if (!complaint.equals(lastComplaint.put(Watch.key(pod), complaint))) {
        events.warning(pod, "InvalidAnnotation", complaint);
      }
      return Optional.empty();
    }
  }

  private void remove(Pod pod, boolean live) {
    if (live && (pod.hasFinalizer(JOB_FINALIZER) || pod.hasFinalizer(JobNames.TRACKING))) {
      // A Job may hold on to its pod until the pod has ended.
      write(pod, PodStatuses.ended(pod, KILLED_BY_SIGTERM, Instant.now()));
    } else if (!Long.valueOf(0).equals(pod.getMetadata().getDeletionGracePeriodSeconds())) {
      // fabric8 cannot give both a grace period and the UID, which spares a successor of that name.
      client.raw(
          "/api/v1/namespaces/%s/pods/%s"
              .formatted(pod.getMetadata().getNamespace(), pod.getMetadata().getName()),
          "DELETE",
          new DeleteOptionsBuilder()
              .withGracePeriodSeconds(0L)
              .withNewPreconditions()
              .withUid(pod.getMetadata().getUid())
              .endPreconditions()
              .build());
    }
  }

  /** Fails if the pod has changed, since the change may be a phase that someone else set. */
  private void write(Pod pod, PodStatus next) {
    MergePatch.of(pod).change(pod.getStatus(), next, "status").ifUnchanged().applyToStatus(client);
  }
}
