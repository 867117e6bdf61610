package io.merapi.cli.doctor;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The pods that Merapi schedules, or will once it has taken Volcano's place. */
record Served(Cluster cluster, Merapi merapi, Volcano volcano) {
  static boolean hasGate(JsonNode pod, String name) {
    return Json.list(pod, "spec", "schedulingGates").stream()
        .anyMatch(gate -> Json.text(gate, "name").equals(name));
  }

  static String nodeOf(JsonNode pod) {
    return Json.text(pod, "spec", "nodeName");
  }

  List<String> schedulerNames() {
    List<Program> schedulers =
        Cluster.ifReadable(merapi.isInstalled() ? merapi::schedulers : volcano::schedulers);
    return Program.schedulerNames(schedulers);
  }

  /** With that of the direct lane. */
  List<String> allSchedulerNames() {
    Stream<String> direct =
        Cluster.ifReadable(merapi::schedulers).stream()
            .flatMap(scheduler -> scheduler.flag("--direct-scheduler-name").stream())
            .filter(name -> !name.isEmpty());
    return Stream.concat(schedulerNames().stream(), direct).distinct().toList();
  }

  /** Those that have ended too. */
  List<JsonNode> pods() {
    return allSchedulerNames().stream()
        .map(name -> Kind.POD.everywhere().with("fieldSelector", "spec.schedulerName=" + name))
        .flatMap(collection -> cluster.all(collection).stream())
        .toList();
  }

  Stream<JsonNode> livePods() {
    return pods().stream()
        .filter(pod -> !Set.of("Succeeded", "Failed").contains(Json.text(pod, "status", "phase")));
  }
}
