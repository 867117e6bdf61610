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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is worth keeping of a job between steps, though none of it must survive. One thread uses it
 * at a time.
 */
final class JobMemory {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private Job newest;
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
