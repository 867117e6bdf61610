package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Table;
import io.merapi.cli.terminal.Times;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The flags that choose jobs, and the table of them. */
final class JobListing {
  @Option(
      names = {"-q", "--queue"},
      paramLabel = "NAME",
      description = "Only those in this queue.")
  String queue = "";

  @Option(
      names = {"-S", "--scheduler"},
      paramLabel = "NAME",
      description = "Only those of this scheduler.")
  String scheduler = "";

  @Option(
      names = "--selector",
      paramLabel = "TEXT",
      description = "Only those with this in their names.")
  String part = "";

  @Mixin Scope scope = new Scope();

  void print(NamespacedAction action, Session session, Output output) {
    List<JsonNode> jobs =
        session.api().list(scope.of(Kind.JOB, action, session)).stream()
            .filter(job -> queue.isEmpty() || queue.equals(Json.text(job, "spec", "queue")))
            .filter(job ->
                scheduler.isEmpty() || scheduler.equals(Json.text(job, "spec", "schedulerName")))
            .filter(job -> Json.name(job).contains(part))
            .toList();
    output.many(session.terminal(), Kind.JOB, jobs, table(session.times(), output.isWide()));
  }

  private Table<JsonNode> table(Times times, boolean wide) {
    var table = new Table<JsonNode>();
    if (scope.everywhere) {
      table.fitted("Namespace", 3, Json::namespace);
    }
    table
        .fitted("Name", 3, Json::name)
        .fixed("Creation", 15, job -> times.date(Json.created(job)))
        .fixed("Phase", 12, Jobs::phase)
        .fixed("JobType", 12, JobListing::type)
        .fixed("Replicas", 12, job -> Jobs.replicas(job, ""))
        .fixed("Min", 6, count("minAvailable"))
        .fixed("Pending", 10, count("pending"))
        .fixed("Running", 10, count("running"))
        .fixed("Succeeded", 12, count("succeeded"))
        .fixed("Failed", 10, count("failed"))
        .fixed("Unknown", 12, count("unknown"))
        .fixed("RetryCount", 10, count("retryCount"));
    if (wide) {
      table
          .extra("Queue", job -> Json.text(job, "spec", "queue"))
          .extra("Scheduler", job -> Json.text(job, "spec", "schedulerName"))
          .extra("Age", job -> times.age(Json.created(job)))
          .extra("Reason", job -> Json.text(job, "status", "state", "reason"));
    }
    return table;
  }

  private static String type(JsonNode job) {
    String type = Json.label(job, "volcano.sh/job-type");
    return type.isEmpty() ? "Batch" : type;
  }

  private static Function<JsonNode, Long> count(String field) {
    return job -> Json.number(job, "status", field);
  }
}
