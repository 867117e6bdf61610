package io.merapi.cli.doctor;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds Volcano's own programs, by their images or else by the labels that its chart gives. */
record Volcano(Cluster cluster) {

  private static final Kind DAEMON_SET = new Kind("apps/v1", "DaemonSet");
  private static final String REGISTRATION = "admissionregistration.k8s.io/v1";

  List<Program> schedulers() {
    return programs(Cluster.DEPLOYMENT, "vc-scheduler", "volcano-scheduler");
  }

  List<Program> controllers() {
    return programs(Cluster.DEPLOYMENT, "vc-controller-manager", "volcano-controller");
  }

  List<Program> admission() {
    return programs(Cluster.DEPLOYMENT, "vc-webhook-manager", "volcano-admission");
  }

  /** Its agent scheduler, and its colocation agent. */
  List<Program> agents() {
    return Stream.concat(
            programs(Cluster.DEPLOYMENT, "vc-agent-scheduler", "agent-scheduler").stream(),
            programs(DAEMON_SET, "vc-agent", "volcano-agent").stream())
        .toList();
  }

  List<Program> devicePlugins() {
    return programs(DAEMON_SET, "volcano-vgpu-device-plugin", "volcano-device-plugin");
  }

  List<JsonNode> webhookConfigurations() {
    return Stream.of("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
        .flatMap(title -> cluster.all(new Kind(REGISTRATION, title)).stream())
        .filter(configuration ->
            Json.list(configuration, "webhooks").stream()
                .anyMatch(webhook -> Json.text(webhook, "name").endsWith(".volcano.sh")))
        .toList();
  }

  private List<Program> programs(Kind kind, String image, String app) {
    return cluster.all(kind).stream()
        .map(Program::new)
        .filter(program -> program.runs(image) || Json.label(program.object(), "app").equals(app))
        .toList();
  }
}
