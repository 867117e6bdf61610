package io.merapi.controllers.admission;

import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.JobVolume;
import io.merapi.api.batch.TaskSpec;
import java.util.List;
import java.util.function.Function;

/**
 * Defaults and refusals for jobs.
 *
 * @param schedulerName for a job that names none
 */
record JobWebhook(
    String schedulerName,
    Function<Job, Findings> pluginRules,
    SubmissionRules submission,
    Patience patience) {
  /**
   * Of updates too. kubectl apply replaces whole lists with those of the manifest, which lack the
   * defaults and the names of generated claims.
   */
  void mutate(Request request, Patch patch) {
    Job given = request.subject(Job.class);
    JobSpec spec = defaulted(given).getSpec();
    patch.fill("/spec/queue", spec.queue());
    patch.fill("/spec/schedulerName", spec.schedulerName());
    patch.fill("/spec/maxRetry", spec.maxRetry());
    patch.fill("/spec/minAvailable", spec.minAvailable());
    List.of("svc", "ssh")
        .forEach(plugin -> patch.fill("/spec/plugins/" + plugin, spec.plugins().get(plugin)));
    for (int index = 0; index < spec.tasks().size(); index++) {
      TaskSpec task = spec.tasks().get(index);
      String pointer = "/spec/tasks/" + index;
      patch.fill(pointer + "/name", task.name());
      patch.fill(pointer + "/minAvailable", task.minAvailable());
      patch.fill(pointer + "/maxRetry", task.maxRetry());
      // It is plain JSON, so no field of it is lost.
      if (task.template() != null
          && !task.template().equals(given.getSpec().tasks().get(index).template())) {
        patch.set(pointer + "/template", task.template());
      }
    }
    if (!request.creates()) {
      keepClaimNames(request.stored(Job.class).getSpec().volumes(), spec.volumes(), patch);
    }
  }

  Findings validate(Request request) {
    Job job = defaulted(request.subject(Job.class));
    if (request.creates()) {
      return JobRules.checkNew(job, pluginRules)
          .and(patience.untilFaultless(() -> submission.checkJob(request, job.getSpec())));
    }
    return JobChanges.check(defaulted(request.stored(Job.class)), job)
        .and(request.newFindings(Job.class, each -> JobRules.check(defaulted(each), pluginRules)))
        .and(
            patience.untilFaultless(
                () -> request.newFindings(Job.class, each -> checkAccess(request, each))));
  }

  private Findings checkAccess(Request request, Job job) {
    JobSpec spec = defaulted(job).getSpec();
    return submission.checkAccess(request, spec.queue(), spec.priorityClassName());
  }

  private Job defaulted(Job job) {
    return JobDefaults.applied(job, schedulerName);
  }

  private static void keepClaimNames(List<JobVolume> stored, List<JobVolume> wanted, Patch patch) {
    for (int index = 0; index < Math.min(stored.size(), wanted.size()); index++) {
      if (stored.get(index).volumeClaim() != null && wanted.get(index).volumeClaim() != null) {
        patch.fill(
            "/spec/volumes/" + index + "/volumeClaimName", stored.get(index).volumeClaimName());
      }
    }
  }
}
