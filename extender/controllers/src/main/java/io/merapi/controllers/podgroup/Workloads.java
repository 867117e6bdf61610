package io.merapi.controllers.podgroup;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@link Workload} of each built-in kind of owner. */
final class Workloads {
  private Workloads() {}

  static Workload of(ReplicaSet replicaSet) {
    return new Workload.Replicated(replicas(replicaSet), /* oneByOne= */ false);
  }

  static Workload of(StatefulSet set) {
    return new Workload.Replicated(
        requireNonNullElse(set.getSpec().getReplicas(), 1),
        !"Parallel".equals(set.getSpec().getPodManagementPolicy()));
  }

  static Workload of(DaemonSet set) {
    return new Workload.Daemons(
        set.getStatus() == null
            ? 0
            : requireNonNullElse(set.getStatus().getDesiredNumberScheduled(), 0));
  }

  static Workload of(Job job) {
    var status = job.getStatus();
    int finished =
        status == null
            ? 0
            : requireNonNullElse(status.getSucceeded(), 0)
                + countIndexes(status.getFailedIndexes());
    return new Workload.Batch(
        requireNonNullElse(job.getSpec().getParallelism(), 1),
        job.getSpec().getCompletions(),
        finished);
  }

  static Workload of(
      ReplicaSet replicaSet, Deployment deployment, List<ReplicaSet> siblings, Members members) {
    int replicas = requireNonNullElse(deployment.getSpec().getReplicas(), 1);
    return new Workload.Revision(
        replicas(replicaSet),
        replicas,
        rolloutStep(deployment, replicas),
        siblings.stream().mapToInt(Workloads::replicas).sum(),
        // Pods beyond a ReplicaSet's size are about to be deleted.
        siblings.stream()
            .mapToInt(sibling -> Math.min(members.placedOf(sibling), replicas(sibling)))
            .sum());
  }

  private static int replicas(ReplicaSet replicaSet) {
    return requireNonNullElse(replicaSet.getSpec().getReplicas(), 1);
  }

  private static int rolloutStep(Deployment deployment, int replicas) {
    var strategy = deployment.getSpec().getStrategy();
    if (strategy == null || strategy.getRollingUpdate() == null) {
      return replicas;
    }
    double surge = Math.ceil(pods(strategy.getRollingUpdate().getMaxSurge(), replicas));
    double unavailable =
        Math.floor(pods(strategy.getRollingUpdate().getMaxUnavailable(), replicas));
    return (int) Math.max(1, surge + unavailable);
  }

  private static double pods(IntOrString countOrPercent, int replicas) {
    String percent = countOrPercent.getStrVal();
    return percent == null
        ? countOrPercent.getIntVal()
        : Double.parseDouble(percent.replace("%", "")) * replicas / 100;
  }

  /** The size of a list such as {@code 1,3-5}. */
  private static int countIndexes(@Nullable String indexes) {
    return indexes == null || indexes.isEmpty()
        ? 0
        : Stream.of(indexes.split(","))
            .map(range -> range.split("-"))
            .mapToInt(
                ends -> Integer.parseInt(ends[ends.length - 1]) - Integer.parseInt(ends[0]) + 1)
            .sum();
  }
}
