package io.merapi.controllers.admission;

import io.merapi.api.batch.Job;
import io.merapi.api.training.HyperJob;
import java.util.Map;
import java.util.function.Function;

/** Refusals for HyperJobs, and the suspension of new ResourceBindings. */
record HubWebhook(
    HubRules rules,
    String schedulerName,
    Function<Job, Findings> pluginRules,
    SubmissionRules submission,
    Patience patience) {

  Findings validateHyperJob(Request request) {
    HyperJob job = request.subject(HyperJob.class);
    if (!request.creates()) {
      Findings findings = new Findings();
      if (!job.getSpec().equals(request.stored(HyperJob.class).getSpec())) {
        findings.fault("spec", "cannot be changed: delete the HyperJob and create it again");
      }
      return findings;
    }
    HubRules.Outline outline = rules.outline(job, schedulerName);
    Findings findings = Findings.of(outline.faults());
    outline.warnings().forEach(warning -> findings.warn(warning.path(), warning.message()));
    for (int index = 0; index < outline.parts().size(); index++) {
      String template = "spec.replicatedJobs[%d].templateSpec".formatted(index);
      for (Job part : outline.parts().get(index)) {
        findings.and(
            JobRules.checkNew(JobDefaults.applied(part, schedulerName), pluginRules)
                .and(patience.untilFaultless(() -> submission.checkJob(request, part.getSpec())))
                .relocated(path -> path.replaceFirst("^spec", template)));
        if (!findings.faults().isEmpty()) {
          return findings;
        }
      }
    }
    return findings;
  }

  /** Karmada lets no binding be suspended once it has been scheduled. */
  void suspendBinding(Request request, Patch patch) {
    Field spec = request.subject().at("spec");
    Field resource = spec.at("resource");
    if (!request.creates()
        || !rules.holds(resource.at("apiVersion").text(), resource.at("kind").text())) {
      return;
    }
    if (spec.at("suspension").isPresent()) {
      patch.set("/spec/suspension/scheduling", true);
    } else {
      patch.set("/spec/suspension", Map.of("scheduling", true));
    }
  }
}
