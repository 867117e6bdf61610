package io.merapi.controllers.owner;

import io.merapi.api.batch.Job;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to do for an owner of jobs. A job that is created enters the status in a later plan.
 *
 * @param status it must say all that is to be remembered of the jobs that have finished or are
 *     being deleted
 * @param news told once the status is written, so it must follow from a change in the status
 * @param obstacles what stands in the owner's way, each told when it first does
 * @param wake when to plan again though nothing has changed
 */
public record Plan<S>(
    S status,
    List<Job> delete,
    List<Job> create,
    List<Notice> news,
    List<Notice> obstacles,
    @Nullable Instant wake) {}
