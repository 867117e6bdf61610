package io.merapi.controllers.owner;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.batch.Job;
import io.merapi.kube.Failures;
import io.merapi.kube.MergePatch;
import java.util.List;
import java.util.stream.Stream;

/** The finalizer that keeps a job until its owner's status has its end. */
record Tracking(String finalizer) {
  static Tracking by(Class<? extends HasMetadata> kind) {
    return new Tracking("merapi.io/" + HasMetadata.getSingular(kind) + "-tracking");
  }

  boolean holds(Job job) {
    return job.hasFinalizer(finalizer);
  }

  /** The patch replaces the whole list, so it fails if the job has changed. */
  MergePatch<Job> removalFrom(Job job) {
    List<String> others =
        job.getFinalizers().stream().filter(name -> !name.equals(finalizer)).toList();
    return MergePatch.of(job).ifUnchanged().set(others, "metadata", "finalizers");
  }

  /** For a job that Volcano made, which has none. */
  void adopt(KubernetesClient client, Job job) {
    List<String> all = Stream.concat(job.getFinalizers().stream(), Stream.of(finalizer)).toList();
    unlessGone(client, MergePatch.of(job).ifUnchanged().set(all, "metadata", "finalizers"));
  }

  void release(KubernetesClient client, Job job) {
    if (holds(job)) {
      unlessGone(client, removalFrom(job));
    }
  }

  private static void unlessGone(KubernetesClient client, MergePatch<Job> patch) {
    try {
      patch.apply(client);
    } catch (KubernetesClientException failure) {
      if (!Failures.isGone(failure)) {
        throw failure;
      }
    }
  }
}
