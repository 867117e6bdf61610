package io.merapi.controllers.job;

import io.merapi.api.batch.Job;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Deferred;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.plugin.JobPlugins;
import java.util.List;

/** Runs Jobs. */
public final class JobController implements Controller {
  private JobController() {}

  public static Controller of(Facilities facilities, JobPlugins plugins) {
    return Deferred.of(facilities, "Jobs", List.of(Job.class), JobController::new);
  }

  @Override
  public void start() {}

  @Override
  public void close() {}
}
