package io.merapi.controllers.cron;

import io.fabric8.kubernetes.api.model.ObjectReference;
import io.merapi.api.batch.CronJob;
import io.merapi.api.batch.CronJobStatus;
import io.merapi.api.batch.Job;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Deferred;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.owner.JobOwner;
import io.merapi.controllers.owner.OwnerLoop;
import io.merapi.controllers.owner.Plan;
import java.time.InstantSource;
import java.util.List;

/** Runs CronJobs. */
public final class CronJobController implements JobOwner<CronJob, CronJobStatus> {
  private final InstantSource clock;

  private CronJobController(InstantSource clock) {
    this.clock = clock;
  }

  public static Controller of(Facilities facilities) {
    return Deferred.of(
        facilities,
        "CronJobs",
        List.of(CronJob.class, Job.class),
        () -> {
          facilities.watches().of(CronJob.class).listen(new CronMetrics(facilities.metrics()));
          return new OwnerLoop<>(
              facilities, CronJob.class, new CronJobController(facilities.clock()));
        });
  }

  @Override
  public Plan<CronJobStatus> plan(CronJob cronJob, List<Job> jobs) {
    return CronPlanner.plan(cronJob, jobs, clock.instant());
  }

  @Override
  public List<String> unfinishedJobs(CronJobStatus status) {
    return status.active().stream()
        .map(ObjectReference::getName)
        .filter(name -> name != null && !name.isBlank())
        .toList();
  }

  @Override
  public String creationReason() {
    return "SuccessfulCreate";
  }
}
