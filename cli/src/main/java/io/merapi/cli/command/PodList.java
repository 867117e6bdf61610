package io.merapi.cli.command;

import io.merapi.api.Names;
import io.merapi.api.batch.JobNames;
import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Table;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(description = "List the pods of jobs, or all those of a queue.")
final class PodList extends NamespacedAction {
  @Option(
      names = {"-j", "--job"},
      paramLabel = "NAME",
      description = "Only this job's.")
  String job = "";

  @Option(
      names = {"-q", "--queue"},
      paramLabel = "NAME",
      description = "Only this queue's, with those of other workloads that name it.")
  String queue = "";

  @Mixin Scope scope = new Scope();
  @Mixin Output output = new Output();

  @Override
  Exit run(Session session) {
    String own =
        !job.isEmpty() ? JobNames.JOB_NAME + "=" + job : queue.isEmpty() ? JobNames.JOB_NAME : "";
    Location pods =
        scope
            .of(Kind.POD, this, session)
            .with(
                "labelSelector",
                Stream.of(own, scope.labels)
                    .filter(part -> !part.isEmpty())
                    .collect(Collectors.joining(",")));
    if (output.isData()) {
      session.terminal().print(output.data(Kind.POD, chosen(session.api().list(pods), pod -> pod)));
    } else {
      // The server sums up each pod, so its status reads as in kubectl.
      JsonNode answer = session.api().table(pods);
      List<String> titles =
          Json.list(answer, "columnDefinitions").stream()
              .map(column -> Json.text(column, "name"))
              .toList();
      output.table(
          session.terminal(),
          chosen(Json.list(answer, "rows"), row -> row.path("object")),
          table(titles));
    }
    return Exit.DONE;
  }

  private List<JsonNode> chosen(List<JsonNode> all, Function<JsonNode, JsonNode> pod) {
    List<JsonNode> chosen =
        all.stream()
            .filter(each -> isInQueue(pod.apply(each)))
            .sorted(
                Comparator.comparing(
                    pod, Comparator.comparing(Json::namespace).thenComparing(Json::name)))
            .toList();
    if (!job.isEmpty() && chosen.isEmpty() && !all.isEmpty()) {
      throw new Failure(Exit.FAILED, "job %s is not in queue %s".formatted(job, queue));
    }
    return chosen;
  }

  private boolean isInQueue(JsonNode pod) {
    return queue.isEmpty()
        || queue.equals(Json.label(pod, JobNames.QUEUE_NAME))
        || queue.equals(Json.annotation(pod, Names.QUEUE_NAME));
  }

  private Table<JsonNode> table(List<String> titles) {
    Function<String, Function<JsonNode, String>> cell =
        title -> row -> Json.text(row.path("cells").path(titles.indexOf(title)));
    var table = new Table<JsonNode>();
    BiConsumer<String, Function<JsonNode, String>> add =
        (title, value) -> table.column(title, title.length() + 2, 8, value);
    if (scope.everywhere) {
      add.accept("Namespace", row -> Json.namespace(row.path("object")));
    }
    Stream.of("Name", "Ready", "Status").forEach(title -> add.accept(title, cell.apply(title)));
    add.accept("Restart", cell.apply("Restarts"));
    add.accept("Age", cell.apply("Age"));
    if (output.isWide()) {
      table
          .extra("IP", cell.apply("IP"))
          .extra("Node", cell.apply("Node"))
          .extra("Job", row -> Json.label(row.path("object"), JobNames.JOB_NAME))
          .extra("Task", row -> Json.label(row.path("object"), Names.TASK_SPEC));
    }
    return table;
  }
}
