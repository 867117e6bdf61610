package io.merapi.hub.dispatch;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobPhase;
import io.merapi.api.batch.JobStatus;
import io.merapi.api.hub.HubNames;
import io.merapi.api.hub.Part;
import io.merapi.api.schema.StandardCondition;
import io.merapi.api.training.HyperJob;
import io.merapi.api.training.HyperJobStatus;
import io.merapi.controllers.base.Facilities;
import io.merapi.controllers.base.Times;
import io.merapi.hub.workload.HyperJobStatuses;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Note;
import io.merapi.hub.workload.Workload;
import io.merapi.kube.MergePatch;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the statuses of Jobs and HyperJobs, and ends a Job whose time to live is over. */
record Reporter(
    Facilities facilities, Units units, Reasons reasons, BiConsumer<Key, Duration> wakeAfter) {
  /** In a busy fleet, the figures in the reason of every waiting job change all the time. */
  private static final Duration BETWEEN_FIGURES = Duration.ofSeconds(15);

  /** The parts are those of its own Dispatch, or none. */
  void report(Workload workload, List<Part> parts, Map<String, Sighting> sightings) {
    Note note = units.read(workload.key(), reasons::of).orElse(null);
    if (workload.object() instanceof Job job) {
      Part part =
          parts.isEmpty()
              ? Part.waiting(job.getMetadata().getName(), "", Map.of())
              : parts.getFirst();
      report(job, part, sightings.getOrDefault(part.name(), Sighting.NOWHERE), note);
    } else if (workload.isActive()) {
      report(workload, parts.isEmpty() ? workload.parts() : parts, sightings, note);
    }
  }

  void write(HasMetadata object, Object before, Object after) {
    Key key = Key.of(object);
    HasMetadata stored =
        MergePatch.of(object)
            .change(before, after, "status")
            .ifUnchanged()
            .applyToStatus(facilities.client());
    units.change(
        key,
        unit -> {
          unit.statusWrittenAt = facilities.clock().instant();
          unit.seeStatusOf(stored);
        });
  }

  private void report(Job job, Part part, Sighting seen, @Nullable Note note) {
    JobStatus old = job.getStatus();
    Key key = Key.of(job);
    boolean hasNothingToSay =
        old.state().phase() == null && note == null && seen.status().state().phase() == null;
    if (!hasNothingToSay) {
      JobStatus next =
          JobStatuses.marked(
              JobStatuses.of(
                  old.state().phase() == null
                      ? JobStatuses.first(
                          Objects.requireNonNullElse(job.getSpec().minAvailable(), 0))
                      : old,
                  part,
                  seen,
                  note,
                  facilities.clock().instant()),
              key,
              part.member(),
              old.controlledResources().get(HubNames.LAST_COMMAND));
      show(job, old, next, old.state().message(), note);
    }
    Integer seconds = job.getSpec().ttlSecondsAfterFinished();
    if (seconds != null && old.phase().finished()) {
      Times.parse(old.state().lastTransitionTime())
          .ifPresent(end -> expire(job, end.plusSeconds(seconds)));
    }
  }

  private void report(
      Workload workload, List<Part> parts, Map<String, Sighting> sightings, @Nullable Note note) {
    HyperJob job = (HyperJob) workload.object();
    HyperJobStatus old = job.getStatus();
    boolean isAnywhere = parts.stream().anyMatch(part -> part.stage() != Part.Stage.WAITING);
    if (note == null && !isAnywhere && old.conditions().isEmpty()) {
      return;
    }
    Instant now = facilities.clock().instant();
    SequencedMap<Part, JobStatus> statuses = new LinkedHashMap<>();
    for (Part part : parts) {
      JobStatus last =
          JobStatuses.of(
              lastShown(old, part),
              part,
              sightings.getOrDefault(part.name(), Sighting.NOWHERE),
              null,
              now);
      statuses.put(part, last);
    }
    String places =
        parts.stream()
            .map(Part::member)
            .filter(name -> !name.isEmpty())
            .distinct()
            .sorted()
            .collect(Collectors.joining(", "));
    Note standing =
        note != null
            ? note
            : isAnywhere
                ? new Note(Note.DISPATCHED, "its parts are in " + places)
                : new Note(Note.WAITING, "it waits for its turn");
    String before =
        old.conditions().stream().findFirst().map(StandardCondition::message).orElse(null);
    show(job, old, HyperJobStatuses.of(workload, statuses, standing, now), before, note);
  }

  /** Only its state is stored, and a part that is in no member starts afresh. */
  private static JobStatus lastShown(HyperJobStatus status, Part part) {
    return status.replicatedJobsStatus().stream()
        .flatMap(each -> Stream.ofNullable(each.jobStates().get(part.name())))
        .findFirst()
        .filter(state ->
            state.phase() == JobPhase.PENDING
                || (part.stage() == Part.Stage.STARTED || part.stoppedIn() != null))
        .map(state -> JobStatuses.rebuilt(JobStatus.EMPTY, state, Map.of()))
        .orElse(JobStatus.EMPTY);
  }

  private void show(
      HasMetadata object,
      Object old,
      Object next,
      @Nullable String oldMessage,
      @Nullable Note note) {
    if (old.equals(next)) {
      return;
    }
    Key key = Key.of(object);
    boolean isOldNews =
        note != null && withoutFigures(note.message()).equals(withoutFigures(oldMessage));
    if (note != null
        && isOldNews
        && old.toString()
            .replace(String.valueOf(oldMessage), note.message())
            .equals(next.toString())) {
      Instant due =
          units.read(key, unit -> unit.statusWrittenAt).orElse(Instant.EPOCH).plus(BETWEEN_FIGURES);
      if (due.isAfter(facilities.clock().instant())) {
        wakeAfter.accept(key, Duration.between(facilities.clock().instant(), due));
        return;
      }
    }
    write(object, old, next);
    if (note != null && !isOldNews) {
      facilities.events().warning(object, note.reason(), note.message());
    }
  }

  private void expire(Job job, Instant time) {
    Duration left = Duration.between(facilities.clock().instant(), time);
    if (left.isPositive()) {
      wakeAfter.accept(Key.of(job), Collections.min(List.of(left, Duration.ofHours(1))));
    } else {
      facilities.client().resource(job).lockResourceVersion().delete();
    }
  }

  private static String withoutFigures(@Nullable String message) {
    return String.valueOf(message).replaceAll("\\d+", "");
  }
}
