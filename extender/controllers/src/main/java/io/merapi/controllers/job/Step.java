package io.merapi.controllers.job;

import io.merapi.api.batch.JobStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What to do about a job now. The status is written first. The effects follow from it, so those
 * that a crash cuts off are found again.
 *
 * @param clearing each is tried, whatever became of the others
 * @param building each needs those before it
 * @param wake when to look again, if nothing changes
 */
record Step(
    JobStatus status,
    List<Note> events,
    List<Effect> clearing,
    List<Effect> building,
    Optional<Instant> wake) {}
