package io.merapi.controllers.job;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.merapi.api.batch.JobVolume;
import io.merapi.api.scheduling.PodGroup;
import java.util.List;
import java.util.Map;

/** A change to an object other than the job's status. Each can be repeated without harm. */
sealed interface Effect {
  /** What can be done to a pod that exists. */
  enum Care {
    TRACK,
    RELEASE,
    DELETE,
    /** Stops its containers, but keeps the pod and its logs. */
    EXPIRE
  }

  record Tend(Map<Member, Care> pods) implements Effect {}

  record CreatePods(List<Slot> slots, String group) implements Effect {}

  record CreateGroup(PodGroup group) implements Effect {}

  record UpdateGroup(PodGroup group, PodGroup wanted) implements Effect {}

  record CreateClaim(PersistentVolumeClaim claim) implements Effect {}

  /** Writes the names of created claims into the job's spec. */
  record NameClaims(List<JobVolume> volumes) implements Effect {}

  /** Makes or updates the plugins' objects. */
  record Provide() implements Effect {}

  /** Deletes the plugins' objects. */
  record Withdraw() implements Effect {}

  /** Of a PodGroup, a Command or the job. */
  record Delete(HasMetadata object) implements Effect {}
}
