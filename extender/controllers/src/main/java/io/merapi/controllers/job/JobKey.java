package io.merapi.controllers.job;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.batch.Job;
import io.merapi.kube.Watch;
import java.util.Optional;

/** One job, and not a later one of its name. */
record JobKey(String namespace, String name, String uid) {
  static JobKey of(Job job) {
    return new JobKey(
        job.getMetadata().getNamespace(), job.getMetadata().getName(), job.getMetadata().getUid());
  }

  static Optional<JobKey> ownerOf(HasMetadata object) {
    return Job.ownerOf(object)
        .map(owner ->
            new JobKey(object.getMetadata().getNamespace(), owner.getName(), owner.getUid()));
  }

  /** Empty once its deletion has begun. */
  Optional<Job> findIn(Watch<Job> jobs) {
    return jobs.get(namespace, name)
        .filter(job -> uid.equals(job.getMetadata().getUid()) && !job.isMarkedForDeletion());
  }

  @Override
  public String toString() {
    return Watch.key(namespace, name);
  }
}
