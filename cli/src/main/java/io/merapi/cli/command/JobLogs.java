package io.merapi.cli.command;

import io.merapi.api.Names;
import io.merapi.api.batch.JobNames;
import io.merapi.api.batch.JobPhase;
import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import io.merapi.cli.client.Watches;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(description = "Print the logs of a job's pods.")
final class JobLogs extends NamedAction {
  @Option(
      names = {"-t", "--task"},
      paramLabel = "NAME",
      description = "Only this task's pods.")
  String task = "";

  @Option(
      names = "--pod",
      paramLabel = "NAME",
      description = "Only this pod, as JOB-TASK-INDEX or TASK-INDEX.")
  String pod = "";

  @Option(
      names = {"-c", "--container"},
      paramLabel = "NAME",
      description = "Default: each pod's default container, or its first.")
  String container = "";

  @Option(
      names = {"-f", "--follow"},
      description =
          "Go on, with new and restarted pods too, until the job stops or these pods have succeeded.")
  boolean follow;

  @Option(
      names = {"-p", "--previous"},
      description = "The logs from before the containers' last restart.")
  boolean previous;

  @Option(
      names = "--tail",
      paramLabel = "LINES",
      description = "Only so many of each pod's last lines.")
  long tail = -1;

  @Option(
      names = "--since",
      paramLabel = "DURATION",
      description = "Only lines this recent, such as 10m.")
  String since = "";

  @Option(names = "--timestamps", description = "Start each line with its time.")
  boolean timestamps;

  @Option(
      names = "--prefix",
      description =
          "Start each line with its pod. Default: true, unless there can be only one pod.")
  @Nullable Boolean prefix;

  JobLogs() {
    super(Kind.JOB);
  }

  @Override
  Exit run(Session session) throws InterruptedException {
    if (follow && previous) {
      throw badInput("--previous logs have ended, so there is nothing to --follow");
    }
    Map<String, String> query =
        Map.of(
            "follow", follow ? "true" : "",
            "previous", previous ? "true" : "",
            "timestamps", timestamps ? "true" : "",
            "tailLines", tail < 0 ? "" : Long.toString(tail),
            "sinceSeconds",
                since.isEmpty()
                    ? ""
                    : Long.toString(Math.ceilDiv(duration("--since", since).toMillis(), 1000)));
    JsonNode job = fetch(session);
    if (!task.isEmpty() && !Jobs.tasks(job).contains(task)) {
      throw new Failure(
          Exit.NOT_FOUND,
          "job %s has no task %s, only %s"
              .formatted(name(), task, String.join(", ", Jobs.tasks(job))));
    }
    Location pods =
        Kind.POD
            .in(Json.namespace(job))
            .with(
                "labelSelector",
                JobNames.JOB_NAME
                    + "="
                    + name()
                    + (task.isEmpty() ? "" : "," + Names.TASK_SPEC + "=" + task));
    if (!pod.isEmpty()) {
      pods = pods.only(fullName(job));
    }
    requireContainer(session, job, pods);
    boolean prefixed = prefix == null ? expected(job) > 1 : prefix;
    var logs =
        new PodLogs(
            session, container, query, prefixed, duration("--request-timeout", requestTimeout));
    if (follow) {
      job = follow(session, job, pods, logs);
    } else {
      for (JsonNode each : podsOf(job, session.api().list(pods))) {
        logs.print(each);
      }
    }
    return logs.finish(Jobs.state(job));
  }

  /** Gives the job as it was last. */
  private JsonNode follow(Session session, JsonNode first, Location pods, PodLogs logs)
      throws InterruptedException {
    JsonNode job = first;
    Set<String> succeeded = new HashSet<>();
    try (var watches = new Watches(session.api(), session.terminal())) {
      watches.add(kind.in(Json.namespace(job)).only(name()), List.of(job));
      watches.add(pods, List.of());
      boolean deleted = false;
      while (!deleted
          && !Jobs.isFinished(job)
          && !Jobs.is(job, JobPhase.ABORTED)
          && !haveSucceeded(job, succeeded)) {
        Watches.Change change = watches.next();
        if (change.kind().equals(Kind.JOB)) {
          job = change.object();
          deleted = change.deleted();
        } else if (belongs(change.object(), job)) {
          logs.follow(change.object(), change.deleted(), watches::fail);
          if (Json.text(change.object(), "status", "phase").equals("Succeeded")) {
            succeeded.add(Json.name(change.object()));
          } else {
            succeeded.remove(Json.name(change.object()));
          }
        }
      }
    }
    // The job's watch may have been ahead of the pods'.
    podsOf(job, session.api().list(pods)).forEach(each -> logs.follow(each, false, _ -> {}));
    return job;
  }

  private boolean haveSucceeded(JsonNode job, Set<String> seen) {
    Set<String> names = new HashSet<>(seen);
    String only = pod.isEmpty() ? "" : fullName(job);
    Jobs.succeededPods(job, task)
        .filter(each -> only.isEmpty() || only.equals(each))
        .forEach(names::add);
    return names.size() >= expected(job);
  }

  /** A plugin or a webhook may have added it to the pods. */
  private void requireContainer(Session session, JsonNode job, Location pods) {
    Predicate<JsonNode> hasIt =
        template ->
            Stream.of("containers", "initContainers", "ephemeralContainers")
                .flatMap(field -> Json.list(template, "spec", field).stream())
                .anyMatch(each -> Json.text(each, "name").equals(container));
    if (!container.isEmpty()
        && Json.list(job, "spec", "tasks").stream()
            .filter(each -> task.isEmpty() || task.equals(Json.text(each, "name")))
            .noneMatch(each -> hasIt.test(each.path("template")))
        && session.api().list(pods).stream().noneMatch(hasIt)) {
      throw new Failure(
          Exit.NOT_FOUND,
          "no chosen task or pod of job %s has a container %s".formatted(name(), container));
    }
  }

  private long expected(JsonNode job) {
    return pod.isEmpty() ? Jobs.replicas(job, task) : 1;
  }

  private String fullName(JsonNode job) {
    for (String each : task.isEmpty() ? Jobs.tasks(job) : List.of(task)) {
      Matcher index =
          Pattern.compile("(?:\\Q%s\\E-)?\\Q%s\\E-(\\d{1,9})".formatted(name(), each)).matcher(pod);
      if (index.matches() && Integer.parseInt(index.group(1)) < Jobs.replicas(job, each)) {
        return name() + "-" + each + "-" + Integer.parseInt(index.group(1));
      }
    }
    throw new Failure(
        Exit.NOT_FOUND,
        "job %s has no pod %s%s".formatted(name(), pod, task.isEmpty() ? "" : " in task " + task));
  }

  /** In the order of their tasks, and then of their indexes. */
  private static List<JsonNode> podsOf(JsonNode job, List<JsonNode> pods) {
    List<String> tasks = Jobs.tasks(job);
    return pods.stream()
        .filter(each -> belongs(each, job))
        .sorted(
            Comparator.<JsonNode>comparingInt(
                    each -> tasks.indexOf(Json.label(each, Names.TASK_SPEC)))
                .thenComparingInt(each -> Json.name(each).length())
                .thenComparing(Json::name))
        .toList();
  }

  /** The pods of an earlier job of the same name may still be there. */
  private static boolean belongs(JsonNode pod, JsonNode job) {
    return Json.list(pod, "metadata", "ownerReferences").stream()
        .anyMatch(owner -> Json.text(owner, "uid").equals(Json.uid(job)));
  }
}
