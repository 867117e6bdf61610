package io.merapi.cli.command;

import io.merapi.api.Names;
import io.merapi.cli.client.Kind;
import io.merapi.cli.client.ReadApi;
import io.merapi.cli.document.Json;
import io.merapi.cli.insight.ExplanationText;
import io.merapi.cli.insight.HubText;
import io.merapi.cli.scenario.Documents;
import io.merapi.cli.scenario.Submissions;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import io.merapi.cli.trace.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Say why a job, PodGroup or pod waits, or what would become of a manifest.")
final class Explain extends NamespacedAction {
  private static final Kind NAMESPACE = new Kind("v1", "Namespace");

  @Parameters(
      arity = "0..2",
      paramLabel = "KIND NAME",
      description = "job, hyperjob, podgroup or pod, and its name.")
  List<String> words = new ArrayList<>();

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description =
          "Workloads to try, each as if it alone were submitted now. Nothing is. May be repeated, or - for the standard input.")
  List<Path> files = new ArrayList<>();

  @Mixin DataOutput output = new DataOutput();
  @Mixin SchedulerFlags scheduler = new SchedulerFlags();

  @Override
  Exit run(Session session) {
    List<String> parts = words.stream().flatMap(word -> Stream.of(word.split("/", 2))).toList();
    if (files.isEmpty() ? parts.size() != 2 : !parts.isEmpty()) {
      throw badInput("give a kind and a name, as in \"job train\", or else --filename");
    }
    return files.isEmpty()
        ? explain(session, kindOf(parts.getFirst()), parts.getLast())
        : preview(session);
  }

  private static String kindOf(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "job", "jobs", "vcjob", "vj" -> "Job";
      case "hyperjob", "hyperjobs", "hj" -> "HyperJob";
      case "podgroup", "podgroups", "pg" -> "PodGroup";
      case "pod", "pods", "po" -> "Pod";
      default ->
          throw badInput(
              "cannot explain a %s: give job, podgroup or pod, or at a hub job or hyperjob"
                  .formatted(word));
    };
  }

  private Exit explain(Session session, String kind, String name) {
    String where = namespace(session);
    JsonNode answer;
    try {
      answer =
          scheduler
              .connect(session)
              .get(
                  "explanation",
                  Map.of("kind", kind.toLowerCase(Locale.ROOT), "namespace", where, "name", name));
    } catch (Failure failure) {
      if (failure.exit() != Exit.NOT_FOUND || !kind.equals("Job")) {
        throw failure;
      }
      // A job that has ended or is suspended has nothing to do with the scheduler.
      JsonNode job = session.api().get(Kind.JOB.in(where).below(name));
      ObjectNode ended =
          Json.object()
              .put("reason", Jobs.state(job))
              .put("lastEviction", Json.annotation(job, Names.LAST_EVICTED));
      session
          .terminal()
          .print(
              output.isData() ? output.of(ended) : ExplanationText.ofEnded(ended, session.times()));
      return Exit.DONE;
    }
    String title = "%s %s/%s".formatted(kind.equals("Pod") ? "The gang of pod" : kind, where, name);
    session
        .terminal()
        .print(
            output.isData()
                ? output.of(answer)
                : HubText.isOfAHub(answer)
                    ? HubText.explanation(answer)
                    : ExplanationText.of(title, answer, false, session.times()));
    return Exit.DONE;
  }

  private Exit preview(Session session) {
    Terminal terminal = session.terminal();
    List<Documents.Document> documents =
        files.stream()
            .flatMap(file -> Documents.in(Source.of(file, terminal.in()), terminal::warn).stream())
            .toList();
    documents.forEach(document -> settleNamespace(document.object(), session));
    ReadApi api = scheduler.connect(session);
    List<Submissions.Submission> gangs =
        Submissions.in(
            documents,
            api.schedulerNames(),
            name -> findNamespace(name, session),
            terminal.warningOnce());
    if (gangs.isEmpty()) {
      throw badInput(
          "the files make no pod for the scheduler " + String.join(" or ", api.schedulerNames()));
    }
    ObjectNode answers = Json.object();
    ArrayNode items = answers.putArray("items");
    for (Submissions.Submission gang : gangs) {
      JsonNode answer = api.post("preview", gang.objects());
      Json.list(answer, "warnings")
          .forEach(warning -> terminal.warn(gang.title() + ": " + Json.text(warning)));
      items.add(answer);
      if (!output.isData()) {
        terminal.print(ExplanationText.of(gang.title(), answer, true, session.times()));
      }
    }
    if (output.isData()) {
      terminal.print(output.of(answers));
    }
    return Exit.DONE;
  }

  private void settleNamespace(ObjectNode object, Session session) {
    String own = Json.namespace(object);
    if (own.isEmpty()) {
      object.withObject("/metadata").put("namespace", namespace(session));
    } else if (isGiven("--namespace") && !own.equals(namespace)) {
      throw badInput(
          "%s names the namespace %s, but --namespace is %s"
              .formatted(Json.name(object), own, namespace));
    }
  }

  /** Many tenants may not read their namespace, and most namespaces choose no queue. */
  private static Optional<JsonNode> findNamespace(String name, Session session) {
    try {
      return Optional.of(session.api().get(NAMESPACE.everywhere().below(name)));
    } catch (Failure failure) {
      if (failure.exit() == Exit.NO_CLUSTER) {
        throw failure;
      }
      return Optional.empty();
    }
  }
}
