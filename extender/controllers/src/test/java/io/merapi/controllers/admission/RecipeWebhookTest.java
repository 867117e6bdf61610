package io.merapi.controllers.admission;

import static io.merapi.controllers.admission.Manifests.json;
import static io.merapi.controllers.admission.Manifests.lines;
import static io.merapi.controllers.admission.Manifests.object;
import static io.merapi.controllers.admission.Requests.create;
import static io.merapi.controllers.admission.Requests.delete;
import static io.merapi.controllers.admission.Requests.tree;
import static io.merapi.controllers.admission.Requests.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.merapi.api.Fault;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class RecipeWebhookTest {
  private final Namespace lab =
      new NamespaceBuilder().withNewMetadata().withName("lab").endMetadata().build();
  private final RecipeWebhook webhook =
      new RecipeWebhook(
          Manifests::pluginRules,
          new SubmissionRules(tree()),
          name -> Optional.of(lab).filter(_ -> name.equals("lab")));

  private static JsonNode flow(String steps, String phase) {
    return json(
        "metadata: {name: flow}, spec: {flows: [%s]}, status: {state: {phase: %s}}"
            .formatted(steps, phase));
  }

  @Test
  void aCronJobHasItsOwnFaultsAndThoseOfItsJobs() {
    String spec =
        """
        schedule: often, jobTemplate: {
          metadata: {annotations: {merapi.io/max-container-restarts: none}},
          spec: {queue: later, tasks: [{name: worker, TEMPLATE}]}}
        """;
    JsonNode cronJob = object("n".repeat(46), spec);

    Findings findings = webhook.validateCronJob(create(cronJob));

    assertThat(findings.faults())
        .extracting(Fault::path)
        .containsExactly(
            "spec.schedule",
            "spec.jobTemplate.metadata.annotations[merapi.io/max-container-restarts]",
            "spec.jobTemplate.spec.tasks[0].name");
    assertThat(lines(findings.warnings()))
        .containsExactly(
            "spec.jobTemplate.spec.queue: a job would be refused for now: unable to find job queue: later");
    assertThat(
            webhook
                .validateCronJob(update(cronJob, object("n".repeat(46), "suspend: true, " + spec)))
                .faults())
        .isEmpty();
  }

  @Test
  void aJobTemplateIsCheckedAsAJob() {
    assertThat(
            webhook
                .validateJobTemplate(create(object("step", "tasks: [{replicas: 1, TEMPLATE}]")))
                .faults())
        .isEmpty();
    assertThat(lines(webhook.validateJobTemplate(create(object("step", ""))).faults()))
        .containsExactly("spec.tasks: No task specified in job spec");
  }

  @Test
  void aFlowsPatchMayBePartialButNotMalformed() {
    String step =
        "{name: a, patch: {jobSpec: {tasks: [{template: {spec: {containers: [{name: a, args: %s}]}}}]}}}";

    assertThat(webhook.validateJobFlow(create(flow(step.formatted("[a]"), "Pending"))).faults())
        .isEmpty();
    assertThat(
            lines(webhook.validateJobFlow(create(flow(step.formatted("a"), "Pending"))).faults()))
        .containsExactly(
            "spec.flows[0].patch.jobSpec.tasks[0].template.spec.containers[0].args: must be a list");
  }

  @ParameterizedTest
  @CsvSource({"Running, 1", "Succeed, 0"})
  void aRunningFlowIsGuarded(String phase, int faults) {
    JsonNode stored = flow("{name: a}", phase);

    assertThat(webhook.validateJobFlow(update(stored, flow("{name: b}", phase))).faults())
        .hasSize(faults);
    assertThat(webhook.validateJobFlow(delete(stored)).faults()).hasSize(faults);
  }

  @Test
  void aRunningFlowGoesWithItsNamespace() {
    lab.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");

    assertThat(webhook.validateJobFlow(delete(flow("{name: a}", "Running"))).faults()).isEmpty();
  }
}
