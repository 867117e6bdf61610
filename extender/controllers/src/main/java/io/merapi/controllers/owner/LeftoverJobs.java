package io.merapi.controllers.owner;

import io.merapi.api.batch.CronJob;
import io.merapi.api.batch.Job;
import io.merapi.api.flow.JobFlow;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Deferred;
import io.merapi.controllers.base.Facilities;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.util.List;
import java.util.Optional;

/** For when CronJobs and JobFlows are no longer ours to run: their jobs must still be deletable. */
public final class LeftoverJobs {
  private static final int WORKERS = 4;
  private static final List<Tracking> TRACKINGS =
      List.of(Tracking.by(CronJob.class), Tracking.by(JobFlow.class));

  private LeftoverJobs() {}

  public static Controller of(Facilities facilities) {
    return Deferred.of(
        facilities, "Jobs with leftover finalizers", List.of(Job.class), () -> follow(facilities));
  }

  static Optional<Tracking> trackingOf(Job job) {
    return TRACKINGS.stream().filter(tracking -> tracking.holds(job)).findFirst();
  }

  private static Controller follow(Facilities facilities) {
    Watch<Job> jobs = facilities.watches().of(Job.class);
    WorkQueue<String> work =
        new WorkQueue<>(
            "leftover-jobs",
            key ->
                jobs.get(key)
                    .ifPresent(job ->
                        trackingOf(job)
                            .ifPresent(tracking -> tracking.release(facilities.client(), job))));
    jobs.listen((_, job) -> {
      if (job != null && trackingOf(job).isPresent()) {
        work.add(Watch.key(job));
      }
    });
    return Controller.of(work, WORKERS);
  }
}
