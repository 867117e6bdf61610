package io.merapi.controllers.job;

import static java.util.Objects.requireNonNull;

import io.merapi.api.Fault;
import io.merapi.api.Metadata;
import io.merapi.api.batch.Job;
import io.merapi.api.batch.JobSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is worth keeping of a job between steps, though none of it must survive. One thread uses it
 * at a time.
 */
final class JobMemory {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private static final Duration BETWEEN_MINOR_WRITES = Duration.ofMinutes(2);

  private Job newest;
  private Instant nextMinorWrite = Instant.MIN;
  private boolean writePutOff;
  private String complaint = "";
  private @Nullable Reading reading;
  private @Nullable Note setback;
  private Duration pause = Duration.ZERO;
  private Instant nextAttempt = Instant.MIN;

  /** All that follows from one version of the spec and the annotations. */
  record Reading(
      @Nullable Long generation,
      Map<String, String> annotations,
      JobSpec spec,
      List<Fault> faults,
      List<TaskNeeds> needs) {}

  JobMemory(Job job) {
    newest = job;
  }

  /**
   * The watch can lag behind our own writes. Resource versions of one object are rising numbers.
   */
  Job see(Job job) {
    String known = newest.getMetadata().getResourceVersion();
    String seen = job.getMetadata().getResourceVersion();
    if (seen.length() > known.length()
        || (seen.length() == known.length() && seen.compareTo(known) > 0)) {
      newest = job;
    }
    return newest;
  }

  /** As it is stored. */
  Job job() {
    return newest;
  }

  Reading read(Function<Job, Reading> reader) {
    if (reading == null
        || !Objects.equals(reading.generation(), newest.getMetadata().getGeneration())
        || !reading.annotations().equals(Metadata.annotations(newest))) {
      reading = reader.apply(newest);
      nextAttempt = Instant.MIN;
    }
    return reading;
  }

  /** With its defaults. */
  Job defaulted() {
    Job job = new Job();
    job.setMetadata(newest.getMetadata());
    job.setSpec(requireNonNull(reading).spec());
    job.setStatus(newest.getStatus());
    return job;
  }

  /** Whether the status may be written now, in which case it is taken to be. */
  boolean mayWrite(Instant now, boolean minor) {
    writePutOff = minor && now.isBefore(nextMinorWrite);
    if (!writePutOff) {
      nextMinorWrite = now.plus(BETWEEN_MINOR_WRITES);
    }
    return !writePutOff;
  }

  /** When the write that was put off may be made. It answers once. */
  Optional<Instant> takePutOffWrite() {
    boolean due = writePutOff;
    writePutOff = false;
    return due ? Optional.of(nextMinorWrite) : Optional.empty();
  }

  boolean isNewComplaint(String message) {
    boolean isNew = !message.equals(complaint);
    complaint = message;
    return isNew;
  }

  @Nullable Note setback() {
    return setback;
  }

  /** Nothing is built before this. */
  Instant nextAttempt() {
    return nextAttempt;
  }

  void noteSetback(Note cause, Instant now) {
    setback = cause;
    pause =
        Collections.min(
            List.of(pause.isZero() ? FIRST_PAUSE : pause.multipliedBy(2), LONGEST_PAUSE));
    nextAttempt = now.plus(pause);
  }

  void noteSuccess() {
    setback = null;
    pause = Duration.ZERO;
    nextAttempt = Instant.MIN;
  }
}
