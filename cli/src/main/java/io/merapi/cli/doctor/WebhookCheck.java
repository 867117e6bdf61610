package io.merapi.cli.doctor;

import io.merapi.api.Lane;
import io.merapi.api.Names;
import io.merapi.cli.client.Api;
import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Failure;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Whether the API server reaches the webhooks, as dry runs of a pod and a Job show. */
record WebhookCheck(Api api, Location pods, Location jobs, Merapi merapi, Served served) {
  private static final String MEND_THE_ROUTE =
      "See that the extender runs, that the API server may reach the port of the Service"
          + " RELEASE-webhook, and that the webhooks' caBundle fits its certificate.";

  /** It passes the restricted pod security profile, and a quota that wants limits. */
  private static final String POD_SPEC =
      """
      {"containers": [{
        "name": "probe", "image": "probe",
        "resources": {"limits": {"cpu": "1m", "memory": "1Mi"}},
        "securityContext": {
          "runAsNonRoot": true, "allowPrivilegeEscalation": false,
          "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}}}]}
      """;

  void run(Findings findings) {
    if (merapi.releases().isEmpty()) {
      findings.ok("Merapi is not installed");
      return;
    }
    findings.attempt(() -> tryPod(findings));
    if (merapi.runsJobs()) {
      findings.attempt(() -> tryJob(findings));
    }
  }

  /** This webhook fails open, so only its gate shows that it was reached. */
  private void tryPod(Findings findings) {
    ObjectNode pod = probe(Kind.POD);
    pod.withObject("/metadata/annotations").put(Names.LANE, Lane.EXTENDER.toString());
    pod.set("spec", podSpec().put("schedulerName", served.schedulerNames().getFirst()));
    dryRun(pods, pod, findings)
        .ifPresent(admitted -> {
          if (Served.hasGate(admitted, Names.GANG_GATE)) {
            findings.ok("a new pod gets its gate");
          } else {
            findings.problem(
                "a new pod gets no gate, so the API server does not reach that webhook",
                MEND_THE_ROUTE);
          }
        });
  }

  private void tryJob(Findings findings) {
    ObjectNode job = probe(Kind.JOB);
    ObjectNode task = job.putObject("spec").putArray("tasks").addObject().put("replicas", 1);
    task.putObject("template").set("spec", podSpec());
    dryRun(jobs, job, findings)
        .ifPresent(admitted -> {
          if (admitted.at("/spec/tasks/0").has("name")) {
            findings.ok("a new Job gets its defaults, and is admitted");
          } else {
            findings.warn(
                "a new Job gets no defaults, so no webhook is called for it",
                "Turn on the chart's admission.mutate.jobs, unless it is meant to be off.");
          }
        });
  }

  /** Empty if a webhook has stopped it, which is then a finding. */
  private Optional<JsonNode> dryRun(Location collection, JsonNode object, Findings findings) {
    try {
      return Optional.of(api.create(collection.with("dryRun", "All"), object));
    } catch (Failure refusal) {
      String message = refusal.getMessage();
      String kind = collection.kind().title();
      if (message.contains("failed calling webhook")) {
        findings.problem(
            "no %s can be created: %s".formatted(kind, message),
            message.contains(".merapi.io\"")
                ? MEND_THE_ROUTE
                : "Mend that webhook, or delete its configuration.");
      } else if (message.matches("(?s)admission webhook \"\\w+\\.merapi\\.io\" denied.*")) {
        // As when the queue "default" is closed.
        findings.ok("the webhook for a new %s answers".formatted(kind));
      } else {
        throw refusal;
      }
      return Optional.empty();
    }
  }

  private static ObjectNode probe(Kind kind) {
    return kind.blank().set("metadata", Json.object().put("generateName", "vcctl-doctor-"));
  }

  private static ObjectNode podSpec() {
    return (ObjectNode) JsonMapper.shared().readTree(POD_SPEC);
  }
}
