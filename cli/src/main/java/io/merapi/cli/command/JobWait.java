package io.merapi.cli.command;

import io.merapi.api.batch.JobPhase;
import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Watches;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(description = "Wait until a job is in a phase, or is deleted.")
final class JobWait extends NamedAction {
  private static final String DELETED = "Deleted";

  @Option(
      names = "--for",
      split = ",",
      paramLabel = "PHASE",
      description =
          "Any phases, such as Running or Completed,Aborted, or Deleted. Default: Completed.")
  List<String> phases = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Such as 90s or 2h, or 0 to look once. Default: none.")
  String timeout = "";

  JobWait() {
    super(Kind.JOB);
  }

  @Override
  Exit run(Session session) throws InterruptedException {
    List<String> goals =
        phases.isEmpty()
            ? List.of(JobPhase.COMPLETED.toString())
            : phases.stream().map(JobWait::goal).toList();
    Clock clock = session.terminal().clock();
    Instant deadline =
        clock
            .instant()
            .plus(timeout.isEmpty() ? Duration.ofDays(1_000_000) : duration("--timeout", timeout));
    JsonNode job;
    try {
      job = fetch(session);
    } catch (Failure failure) {
      if (failure.exit() != Exit.NOT_FOUND || !goals.contains(DELETED)) {
        throw failure;
      }
      return gone(goals, session.terminal());
    }
    try (var watches = new Watches(session.api(), session.terminal())) {
      watches.add(kind.in(Json.namespace(job)).only(name()), List.of(job));
      boolean deleted = false;
      String toldOf = "";
      while (!hasReached(job, goals)) {
        if (Jobs.isFinished(job) && !goals.contains(DELETED)) {
          throw new Failure(Exit.ENDED_OTHERWISE, Jobs.state(job));
        } else if (deleted) {
          return gone(goals, session.terminal());
        } else if (Jobs.is(job, JobPhase.ABORTED) && !toldOf.equals(Jobs.phase(job))) {
          session.terminal().warn(Jobs.state(job) + "; waiting on, as it can be resumed");
        }
        toldOf = Jobs.phase(job);
        var change = watches.next(Duration.between(clock.instant(), deadline)).orElse(null);
        if (change == null) {
          throw new Failure(
              Exit.TIMED_OUT, "timed out after " + timeout + ", and " + Jobs.state(job));
        }
        job = change.object();
        deleted = change.deleted();
      }
    }
    session.terminal().println("job " + name() + " is " + Jobs.phase(job));
    return Exit.DONE;
  }

  private Exit gone(List<String> goals, Terminal terminal) {
    if (!goals.contains(DELETED)) {
      throw new Failure(Exit.NOT_FOUND, "job " + name() + " was deleted");
    }
    terminal.println("job " + name() + " is deleted");
    return Exit.DONE;
  }

  /** A short job may be done before the first look, and has run all the same. */
  private static boolean hasReached(JsonNode job, List<String> goals) {
    return goals.contains(Jobs.phase(job))
        || (goals.contains(JobPhase.RUNNING.toString()) && Jobs.is(job, JobPhase.COMPLETED));
  }

  private static String goal(String text) {
    List<String> known =
        Stream.concat(Stream.of(JobPhase.values()).map(JobPhase::toString), Stream.of(DELETED))
            .toList();
    // kubectl's spelling is "delete".
    String wanted = text.equals("delete") ? DELETED : text.strip();
    return known.stream()
        .filter(wanted::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() ->
            badInput("--for: \"%s\" is none of %s".formatted(text, String.join(", ", known))));
  }
}
