package io.merapi.cli.command;

import io.merapi.api.batch.JobPhase;
import io.merapi.api.numa.IdSet;
import io.merapi.cli.document.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What the commands read from a job. */
final class Jobs {
  /** One task's part of {@code master=0;worker=0-3,8}. */
  private static final Pattern SUCCEEDED = Pattern.compile("([^;=]+)=([-,\\d]+)");

  private Jobs() {}

  /** Empty until the controller has seen the job. */
  static String phase(JsonNode job) {
    return Json.text(job, "status", "state", "phase");
  }

  static boolean is(JsonNode job, JobPhase phase) {
    return phase(job).equals(phase.toString());
  }

  static boolean isFinished(JsonNode job) {
    return Stream.of(JobPhase.values()).anyMatch(phase -> phase.finished() && is(job, phase));
  }

  /** The phase, and why the job is in it. */
  static String state(JsonNode job) {
    String message = Json.text(job, "status", "state", "message");
    return "job %s is %s%s"
        .formatted(
            Json.name(job),
            phase(job).isEmpty() ? JobPhase.PENDING : phase(job),
            message.isEmpty() ? "" : ": " + message);
  }

  static List<String> tasks(JsonNode job) {
    return Json.list(job, "spec", "tasks").stream().map(task -> Json.text(task, "name")).toList();
  }

  /**
   * The names that the controller remembers, even of pods that are gone. An empty task means all.
   */
  static Stream<String> succeededPods(JsonNode job, String task) {
    return SUCCEEDED
        .matcher(Json.text(job, "status", "controlledResources", "merapi.io/succeeded"))
        .results()
        .filter(found -> task.isEmpty() || task.equals(found.group(1)))
        .flatMap(found ->
            IdSet.parse(found.group(2)).stream()
                .mapToObj(index -> Json.name(job) + "-" + found.group(1) + "-" + index));
  }

  /** Of one task, or of all if its name is empty. */
  static long replicas(JsonNode job, String task) {
    return Json.list(job, "spec", "tasks").stream()
        .filter(each -> task.isEmpty() || task.equals(Json.text(each, "name")))
        .mapToLong(each -> Json.number(each, "replicas"))
        .sum();
  }
}
