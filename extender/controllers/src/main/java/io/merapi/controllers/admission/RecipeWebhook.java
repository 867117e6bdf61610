package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.merapi.api.batch.CronJob;
import io.merapi.api.batch.CronJobSpec;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.batch.TaskSpec;
import io.merapi.api.flow.JobFlow;
import io.merapi.api.flow.JobFlowSpec;
import io.merapi.api.flow.JobTemplate;
import io.merapi.controllers.cron.CronJobRules;
import io.merapi.controllers.flow.JobFlowRules;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Refusals for the kinds from which jobs are made later: CronJobs, JobTemplates and JobFlows.
 *
 * @param namespaces finds a namespace by its name
 */
record RecipeWebhook(
    Function<Job, Findings> pluginRules,
    SubmissionRules submission,
    Function<String, Optional<Namespace>> namespaces) {
  /** As long as the minutes since 1970, which end the name of a CronJob's job. */
  private static final String TIME_SUFFIX = "-00000000";

  Findings validateCronJob(Request request) {
    return request.newFindings(
        CronJob.class,
        cronJob -> {
          CronJobSpec.Template template = cronJob.getSpec().jobTemplate();
          Job job = job(cronJob, TIME_SUFFIX, template.spec());
          job.getMetadata().setAnnotations(template.metadata().annotations());
          return Findings.of(CronJobRules.faults(cronJob))
              .and(check(request, job).relocated(path -> "spec.jobTemplate." + path));
        });
  }

  Findings validateJobTemplate(Request request) {
    return request.newFindings(
        JobTemplate.class, template -> check(request, job(template, "", template.getSpec())));
  }

  Findings validateJobFlow(Request request) {
    JobFlow flow = request.subject(JobFlow.class);
    if (request.deletes()) {
      // A flow may outlast its jobs, as when it waits for a probe, and would hold the namespace up.
      boolean goesWithNamespace =
          namespaces
              .apply(requireNonNullElse(request.namespace(), ""))
              .filter(Namespace::isMarkedForDeletion)
              .isPresent();
      return goesWithNamespace ? new Findings() : Findings.of(JobFlowRules.deletionFaults(flow));
    }
    Findings findings =
        request.newFindings(
            JobFlow.class, each -> Findings.of(JobFlowRules.faults(each)).and(checkPatches(each)));
    return request.creates()
        ? findings
        : findings.and(Findings.of(JobFlowRules.updateFaults(request.stored(JobFlow.class), flow)));
  }

  /** A patch is only part of a job, so nothing can be missing from it. */
  private static Findings checkPatches(JobFlow flow) {
    Findings findings = new Findings();
    List<JobFlowSpec.Step> steps = flow.getSpec().flows();
    for (int step = 0; step < steps.size(); step++) {
      List<TaskSpec> tasks =
          Optional.ofNullable(steps.get(step).patch())
              .map(JobFlowSpec.Patch::jobSpec)
              .map(JobSpec::tasks)
              .orElse(List.of());
      for (int task = 0; task < tasks.size(); task++) {
        String path = "spec.flows[%d].patch.jobSpec.tasks[%d].template".formatted(step, task);
        Shapes.check(Field.of(path, tasks.get(task).template()), PodTemplateSpec.class, findings);
      }
    }
    return findings;
  }

  /** The queue may well be in order by the time that a job is made. */
  private Findings check(Request request, Job job) {
    Findings findings = JobRules.checkNew(job, pluginRules);
    submission
        .checkJob(request, job.getSpec())
        .faults()
        .forEach(fault ->
            findings.warn(fault.path(), "a job would be refused for now: " + fault.message()));
    return findings;
  }

  private static Job job(HasMetadata recipe, String suffix, JobSpec spec) {
    Job job = new Job();
    job.getMetadata().setNamespace(recipe.getMetadata().getNamespace());
    job.getMetadata().setName(recipe.getMetadata().getName() + suffix);
    job.setSpec(spec);
    return JobDefaults.applied(job);
  }
}
