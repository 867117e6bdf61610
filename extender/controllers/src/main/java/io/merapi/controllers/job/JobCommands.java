package io.merapi.controllers.job;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.batch.Job;
import io.merapi.api.bus.Command;
import io.merapi.controllers.base.Controller;
import io.merapi.controllers.base.Facilities;
import io.merapi.kube.Watch;
import io.merapi.kube.WorkQueue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The Commands that wait for each job. It deletes those whose job does not exist. */
public final class JobCommands {
  private final Facilities facilities;
  private final Watch<Job> jobs;
  private final Consumer<Job> wake;
  private final Map<String, Map<String, Command>> byJob = new HashMap<>();

  public JobCommands(Facilities facilities, Consumer<Job> wake) {
    this.facilities = facilities;
    this.wake = wake;
    jobs = facilities.watches().of(Job.class);
  }

  /** Starts to listen. */
  public Controller follow() {
    WorkQueue<String> work = new WorkQueue<>("job-commands", this::review);
    facilities
        .watches()
        .of(Command.class)
        .listen((before, after) -> {
          Optional.ofNullable(before).flatMap(this::remove).ifPresent(work::add);
          Optional.ofNullable(after)
              .filter(command -> !command.isMarkedForDeletion())
              .flatMap(this::add)
              .ifPresent(work::add);
        });
    jobs.listen((before, after) -> {
      if (after == null && !waitingFor(Watch.key(requireNonNull(before))).isEmpty()) {
        work.add(Watch.key(before));
      }
    });
    return Controller.of(work, 2);
  }

  /**
   * The one that was served last stays the next until it is seen to be gone, so none is served
   * twice.
   */
  public Optional<Command> next(Job job) {
    List<Command> waiting =
        waitingFor(Watch.key(job)).stream().filter(command -> isFor(command, job)).toList();
    String last = waiting.isEmpty() ? "" : Ledger.of(job.getStatus()).lastCommand();
    return waiting.stream()
        .filter(command -> last.equals(command.identity()))
        .findFirst()
        .or(() -> waiting.stream().min(Command.OLDEST_FIRST));
  }

  private void review(String key) {
    Optional<Job> cached = jobs.get(key);
    cached.ifPresent(wake);
    for (Command command : waitingFor(key)) {
      if (cached.filter(job -> isFor(command, job)).isEmpty()) {
        dropIfOrphaned(command);
      }
    }
  }

  /** Asks the API server, since the job may be newer than the cache. */
  private void dropIfOrphaned(Command command) {
    String name = requireNonNull(command.getTarget()).name();
    Job job =
        facilities
            .client()
            .resources(Job.class)
            .inNamespace(command.getMetadata().getNamespace())
            .withName(name)
            .get();
    if ((job == null || !isFor(command, job))
        && !facilities.client().resource(command).lockResourceVersion().delete().isEmpty()) {
      facilities
          .events()
          .warning(
              command,
              Actions.COMMAND_REFUSED,
              job == null
                  ? "there is no job " + name
                  : "it is for another job named %s, as the UID in its target tells"
                      .formatted(name));
    }
  }

  private synchronized List<Command> waitingFor(String job) {
    return List.copyOf(byJob.getOrDefault(job, Map.of()).values());
  }

  private synchronized Optional<String> add(Command command) {
    Optional<String> job = jobOf(command);
    job.ifPresent(key ->
        byJob
            .computeIfAbsent(key, _ -> new HashMap<>())
            .put(command.getMetadata().getUid(), command));
    return job;
  }

  private synchronized Optional<String> remove(Command command) {
    Optional<String> job = jobOf(command);
    job.ifPresent(key ->
        byJob.computeIfPresent(
            key,
            (_, commands) -> {
              commands.remove(command.getMetadata().getUid());
              return commands.isEmpty() ? null : commands;
            }));
    return job;
  }

  private static Optional<String> jobOf(Command command) {
    return Optional.ofNullable(command.getTarget())
        .filter(target ->
            target.kind().equals(HasMetadata.getKind(Job.class))
                && target.apiVersion().equals(HasMetadata.getApiVersion(Job.class))
                && !target.name().isBlank())
        .map(target -> Watch.key(command.getMetadata().getNamespace(), target.name()));
  }

  private static boolean isFor(Command command, Job job) {
    String uid = requireNonNull(command.getTarget()).uid();
    return uid.isEmpty() || uid.equals(job.getMetadata().getUid());
  }
}
