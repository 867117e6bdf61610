package io.merapi.controllers.job;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Each job's pods as the watch shows them, and those that have been created but not yet shown. */
final class PodIndex {
  /** Only a pod that came and went while the watch was broken is never shown. */
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private final InstantSource clock;
  private final Map<JobKey, Map<Slot, Member>> members = new HashMap<>();
  private final Map<JobKey, Map<Slot, Instant>> expected = new HashMap<>();

  record Snapshot(List<Member> members, Slots expected) {}

  PodIndex(InstantSource clock) {
    this.clock = clock;
  }

  static Optional<Member> memberOf(Pod pod) {
    return JobKey.ownerOf(pod)
        .flatMap(job -> Slot.of(job.name(), pod.getMetadata().getName()))
        .map(slot -> Member.of(pod, slot));
  }

  /** Returns the jobs to which the change matters. */
  synchronized Set<JobKey> update(@Nullable Pod before, @Nullable Pod after) {
    Optional<JobKey> oldJob = Optional.ofNullable(before).flatMap(JobKey::ownerOf);
    Optional<JobKey> newJob = Optional.ofNullable(after).flatMap(JobKey::ownerOf);
    Set<JobKey> changed = new HashSet<>();
    oldJob
        .filter(_ -> !oldJob.equals(newJob))
        .ifPresent(job -> {
          Slot.of(job.name(), requireNonNull(before).getMetadata().getName())
              .ifPresent(slot -> remove(members, job, slot));
          changed.add(job);
        });
    newJob.ifPresent(job ->
        memberOf(requireNonNull(after))
            .ifPresent(member -> {
              remove(expected, job, member.slot());
              if (!member.equals(
                  members.computeIfAbsent(job, _ -> new HashMap<>()).put(member.slot(), member))) {
                changed.add(job);
              }
            }));
    return changed;
  }

  synchronized Snapshot snapshot(JobKey job) {
    Instant now = clock.instant();
    Map<Slot, Instant> deadlines = expected.getOrDefault(job, new HashMap<>());
    deadlines.values().removeIf(deadline -> !deadline.isAfter(now));
    return new Snapshot(
        List.copyOf(members.getOrDefault(job, Map.of()).values()),
        Slots.of(deadlines.keySet().stream()));
  }

  /** Call this before creating a pod. False if the slot has one after all. */
  synchronized boolean expect(JobKey job, Slot slot) {
    if (members.getOrDefault(job, Map.of()).containsKey(slot)) {
      return false;
    }
    expected.computeIfAbsent(job, _ -> new HashMap<>()).put(slot, clock.instant().plus(PATIENCE));
    return true;
  }

  synchronized void stopExpecting(JobKey job, Slot slot) {
    remove(expected, job, slot);
  }

  synchronized void stopExpecting(JobKey job) {
    expected.remove(job);
  }

  private static <V> void remove(Map<JobKey, Map<Slot, V>> byJob, JobKey job, Slot slot) {
    byJob.computeIfPresent(
        job,
        (_, slots) -> {
          slots.remove(slot);
          return slots.isEmpty() ? null : slots;
        });
  }
}
