package io.merapi.controllers.owner;

import io.fabric8.kubernetes.client.CustomResource;
import io.merapi.api.batch.Job;
import java.util.List;

/** A kind that makes jobs. */
public interface JobOwner<O extends CustomResource<?, S>, S> {
  /** On an owner: what stands in its way. Volcano's CRDs have no field for that. */
  String MESSAGE = "merapi.io/message";

  /** The jobs are all of the owner's that exist. The plan may be dropped and asked for again. */
  Plan<S> plan(O owner, List<Job> jobs);

  /** The names of the jobs that the status takes to exist and be unfinished. */
  List<String> unfinishedJobs(S status);

  /** The reason of the event for a job that was created, which Volcano words for each kind. */
  String creationReason();

  /** Hears of each status that was written. */
  default void recorded(O before, S status) {}
}
