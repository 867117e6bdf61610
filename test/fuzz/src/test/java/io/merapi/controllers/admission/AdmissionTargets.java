package io.merapi.controllers.admission;

import io.merapi.api.batch.Job;
import io.merapi.controllers.plugin.InstalledPlugins;
import io.merapi.controllers.plugin.JobPlugins;
import io.merapi.fuzz.Target;
import io.merapi.fuzz.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** The validating webhooks with the parsers behind them, and their configuration. */
public final class AdmissionTargets {
  private static final Patience NO_PATIENCE = new Patience(Duration.ZERO);
  private static final QueueTree NO_QUEUES = new QueueTree(_ -> Optional.empty(), List::of);
  private static final SubmissionRules SUBMISSION = new SubmissionRules(NO_QUEUES);

  private static final String JOB =
      """
      {"metadata": {"name": "train"}, "spec": {"minAvailable": 2, "runningEstimate": "1h",
        "plugins": {"ssh": ["--ssh-port", "23"], "svc": ["-publish-not-ready-addresses=true"], "pytorch": ["--master=a", "--port=1"]},
        "policies": [{"event": "PodFailed", "action": "RestartJob", "timeout": "5m"}],
        "tasks": [{"name": "a", "replicas": 2, "template": {"metadata": {"labels": {"a/b": "c"}}, "spec": {
          "containers": [{"name": "a", "image": "a", "ports": [{"containerPort": 80}], "resources": {"limits": {"cpu": "500m"}}}]}}}]}}
      """;
  private static final String FLOW =
      """
      metadata:
        name: etl
        annotations:
          merapi.io/branches: "[{if: {step: a, outcome: Completed}, then: [b], else: []}, {switch: b, cases: [{failedAtMost: 10%, run: [c]}]}]"
          merapi.io/loops: "[{steps: [a, b, c], maxRounds: 5, until: {step: c, outcome: [Completed]}}]"
      spec: {flows: [{name: a}, {name: b, dependsOn: {targets: [a]}}, {name: c, patch: {jobSpec: {tasks: [{name: a}]}}}]}
      """;
  private static final String QUEUE =
      """
      metadata:
        name: lab
        annotations: {volcano.sh/hierarchy: root/a/lab, volcano.sh/hierarchy-weights: 1/2/3, merapi.io/allowed-namespaces: "a, b"}
      spec: {parent: root, capability: {cpu: 4, memory: 1Gi}, deserved: {cpu: 2}, guarantee: {resource: {cpu: 1}}}
      """;
  private static final String CONFIGURATION =
      """
      resourceGroups:
        - resourceGroup: cpu
          object: {key: annotation, value: ["team: etl"]}
          schedulerName: volcano
          labels: {a: b}
          tolerations: [{key: quiet, operator: Exists}]
          affinity: '{"nodeAffinity": {}}'
      """;

  private AdmissionTargets() {}

  public static List<Target> all() {
    // Checking a job calls no API, so the plugins need no client.
    JobPlugins plugins = InstalledPlugins.load(null, List.of());
    Function<Job, Findings> pluginRules = job -> Findings.of(plugins.faults(job));
    var jobs = new JobWebhook("volcano", pluginRules, SUBMISSION, NO_PATIENCE);
    var recipes = new RecipeWebhook(pluginRules, SUBMISSION, _ -> Optional.empty());
    var queues = new QueueWebhook(NO_QUEUES, new QueueSafeguards(5, true, false), NO_PATIENCE);
    return List.of(
        webhook("job", jobs::validate, JOB),
        webhook("job-flow", recipes::validateJobFlow, FLOW),
        webhook("queue", queues::validate, QUEUE),
        Target.ofText("admission-configuration", AdmissionConfiguration::parse, CONFIGURATION));
  }

  private static Target webhook(String name, Function<Request, Findings> rules, String sample) {
    return Target.ofText(
        name,
        text ->
            Yaml.read(text, ObjectNode.class)
                // The API server calls a validating webhook only for an object with a name.
                .filter(object -> object.at("/metadata/name").isString())
                .map(object -> new Review(new Request("7", "CREATE", "lab", object, null)))
                .ifPresent(review -> review.validate(rules)),
        sample);
  }
}
