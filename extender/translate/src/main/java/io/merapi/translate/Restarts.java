package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.PodGroupNames;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobAction;
import io.merapi.api.batch.JobEvent;
import io.merapi.api.schema.Absent;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what would follow the eviction of a running pod. */
final class Restarts {
  private static final Set<JobAction> FINAL_ACTIONS =
      Set.of(JobAction.ABORT_JOB, JobAction.TERMINATE_JOB, JobAction.COMPLETE_JOB);

  /** These always make a pod again. Most others count its loss as a failure, or give up. */
  private static final Set<String> PATIENT_OWNERS =
      Set.of("apps/v1 ReplicaSet", "apps/v1 StatefulSet", "v1 ReplicationController");

  private Restarts() {}

  /**
   * The pod as its controller would make it again, or null where that cannot be counted on.
   *
   * @param job its Volcano Job, or null
   */
  static @Nullable Pod successorOf(Pod pod, @Nullable Job job) {
    // New claims get devices that kube-scheduler chooses, so no room can be kept for them.
    if (!isRestartable(pod, job) || !Absent.asEmpty(pod.getSpec().getResourceClaims()).isEmpty()) {
      return null;
    }
    Pod next = new PodBuilder(pod).withStatus(null).build();
    next.getMetadata().setUid(pod.getMetadata().getUid() + "-next");
    next.getMetadata().setCreationTimestamp(null);
    next.getMetadata().getAnnotations().put(Names.GROUP_NAME, PodGroupNames.of(pod));
    next.getSpec().setNodeName(null);
    return next;
  }

  private static boolean isRestartable(Pod pod, @Nullable Job job) {
    Optional<String> mark = Metadata.annotation(pod, Names.RESTARTABLE);
    if (mark.isPresent() && !mark.get().equalsIgnoreCase("true")) {
      return false;
    }
    if (Job.ownerOf(pod).isPresent()) {
      return job != null && !endsOnEviction(job);
    }
    return mark.isPresent()
        || Metadata.controller(pod)
            .filter(owner -> PATIENT_OWNERS.contains(owner.getApiVersion() + " " + owner.getKind()))
            .isPresent();
  }

  /** It may end for the failure of the pods that are left, too. */
  private static boolean endsOnEviction(Job job) {
    return Stream.concat(
            job.getSpec().policies().stream(),
            job.getSpec().tasks().stream().flatMap(task -> task.policies().stream()))
        .filter(
            policy -> JobAction.parse(policy.action()).filter(FINAL_ACTIONS::contains).isPresent())
        .flatMap(policy -> policy.allEvents().stream())
        .anyMatch(Set.of(JobEvent.ANY, JobEvent.POD_EVICTED, JobEvent.POD_FAILED)::contains);
  }
}
