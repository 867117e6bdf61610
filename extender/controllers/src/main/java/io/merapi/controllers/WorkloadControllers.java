package io.merapi.controllers;

import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.cron.CronJobController;
import io.merapi.controllers.flow.JobFlowController;
import io.merapi.controllers.flow.JobTemplateController;
import io.merapi.controllers.job.JobController;
import io.merapi.controllers.plugin.JobPlugins;
import java.util.List;
import java.util.stream.Stream;

/** The controllers of Volcano's workloads, which can be left to Volcano's own. */
final class WorkloadControllers {
  private WorkloadControllers() {}

  static List<Controller> of(Facilities facilities, JobPlugins plugins, String defaultScheduler) {
    return Stream.concat(
            Stream.of(JobController.of(facilities, plugins, defaultScheduler)),
            ofRecipes(facilities).stream())
        .toList();
  }

  /** Those that only make Jobs. */
  static List<Controller> ofRecipes(Facilities facilities) {
    return List.of(
        CronJobController.of(facilities),
        JobFlowController.of(facilities),
        JobTemplateController.of(facilities));
  }
}
