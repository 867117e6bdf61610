package io.merapi.controllers.job;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobNames;
import io.merapi.kube.Clients;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Requests;
import io.merapi.kube.Watch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Creates, releases and deletes the pods of jobs. */
final class PodWriter {
  /** Then the job is looked at again, so that a Command need not wait for thousands of writes. */
  private static final int MOST_IN_A_STEP = 500;

  private static final int PARALLEL_REQUESTS = 8;

  private final KubernetesClient client;
  private final Watch<Pod> pods;
  private final PodIndex index;

  PodWriter(KubernetesClient client, Watch<Pod> pods, PodIndex index) {
    // Left to itself, fabric8 would repeat each time-out of a webhook five times, and hold a worker
    // for it.
    this.client = Clients.withoutRetries(client, Duration.ofSeconds(40));
    this.pods = pods;
    this.index = index;
  }

  static Pod release(KubernetesClient client, Pod pod) {
    return setFinalizers(
        client,
        pod,
        pod.getFinalizers().stream().filter(name -> !name.equals(JobNames.TRACKING)).toList());
  }

  /**
   * Starts with one pod and doubles, so that a job whose pods are refused costs one request a try.
   */
  void create(JobKey job, List<Slot> slots, PodFactory factory, Runnable afterEach) {
    int count = Math.min(slots.size(), MOST_IN_A_STEP);
    for (int from = 0, size = 1; from < count; from += size, size *= 2) {
      inParallel(
          slots.subList(from, Math.min(count, from + size)),
          slot -> create(job, slot, factory.podFor(slot), afterEach));
    }
  }

  void tend(Job job, Map<Member, Effect.Care> cares) {
    inParallel(
        cares.entrySet().stream().limit(MOST_IN_A_STEP).toList(),
        entry ->
            pods.get(job.getMetadata().getNamespace(), entry.getKey().slot().podName(job))
                // One that has changed since, by succeeding for one, gets another step.
                .filter(pod -> PodIndex.memberOf(pod).equals(Optional.of(entry.getKey())))
                .ifPresent(pod -> tend(pod, entry.getValue())));
  }

  private void create(JobKey job, Slot slot, Pod pod, Runnable afterwards) {
    if (!index.expect(job, slot)) {
      return;
    }
    try {
      Requests.create(client, pod);
      afterwards.run();
    } catch (KubernetesClientException failure) {
      // The answer to a request that was carried out can be lost.
      if (!mayExist(failure) || !isOfJob(pod, job)) {
        index.stopExpecting(job, slot);
        throw failure;
      }
    }
  }

  private static boolean mayExist(KubernetesClientException failure) {
    return Failures.isConflict(failure) || Failures.code(failure) / 100 != 4;
  }

  private boolean isOfJob(Pod pod, JobKey job) {
    try {
      return Optional.ofNullable(client.resource(pod).get())
          .flatMap(JobKey::ownerOf)
          .equals(Optional.of(job));
    } catch (KubernetesClientException _) {
      return false;
    }
  }

  private void tend(Pod pod, Effect.Care care) {
    try {
      switch (care) {
        case TRACK ->
            setFinalizers(
                client,
                pod,
                Stream.concat(pod.getFinalizers().stream(), Stream.of(JobNames.TRACKING)).toList());
        case RELEASE -> release(client, pod);
        case DELETE -> delete(pod);
        case EXPIRE -> expire(pod);
      }
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }

  /** Released first, so that our own deletion can never be taken for an eviction. */
  private void delete(Pod pod) {
    Pod released = pod;
    try {
      if (pod.hasFinalizer(JobNames.TRACKING)) {
        released = release(client, pod);
      }
    } catch (KubernetesClientException failure) {
      // A policy that forbids changes to the pod must not keep it running.
      if (Failures.isConflict(failure) || Failures.isGone(failure)) {
        throw failure;
      }
    }
    client.resource(released).lockResourceVersion().delete();
  }

  private void expire(Pod pod) {
    try {
      MergePatch.of(pod)
          .set(Member.EXPIRED_DEADLINE_SECONDS, "spec", "activeDeadlineSeconds")
          .apply(client);
    } catch (KubernetesClientException failure) {
      if (Failures.code(failure) / 100 != 4) {
        throw failure;
      }
      // A quota's scope can forbid the deadline. Freeing the node matters more than the logs.
      delete(pod);
    }
  }

  private static Pod setFinalizers(KubernetesClient client, Pod pod, List<String> finalizers) {
    return MergePatch.of(pod).set(finalizers, "metadata", "finalizers").ifUnchanged().apply(client);
  }

  /** Tries all, then throws the first failure. */
  private static <T> void inParallel(List<T> items, Consumer<T> write) {
    List<RuntimeException> failures =
        items.stream()
            .gather(
                Gatherers.mapConcurrent(
                    PARALLEL_REQUESTS, item -> attempt(() -> write.accept(item))))
            .flatMap(Optional::stream)
            .toList();
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
  }

  private static Optional<RuntimeException> attempt(Runnable write) {
    try {
      write.run();
      return Optional.empty();
    } catch (RuntimeException failure) {
      return Optional.of(failure);
    }
  }
}
