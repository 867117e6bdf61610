package io.merapi.controllers.job;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.merapi.api.Metadata;
import io.merapi.api.batch.JobNames;
import io.merapi.controllers.base.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a job needs to know of one of its pods.
 *
 * @param phase for a pod that ended only because it was deleted, still {@code RUNNING}
 * @param tracked it has our finalizer
 * @param evictedByUs Merapi itself ordered its deletion
 * @param outOfSync Volcano has marked it for deletion
 * @param expiring it has been told to stop, by a deadline that has passed
 * @param changed when it was deleted or ended, or else created
 */
record Member(
    String uid,
    Slot slot,
    int version,
    Phase phase,
    boolean ready,
    int exitCode,
    int restarts,
    boolean tracked,
    boolean terminating,
    boolean evictedByUs,
    boolean outOfSync,
    boolean expiring,
    boolean bound,
    Instant created,
    Instant changed) {
  static final long EXPIRED_DEADLINE_SECONDS = 1;

  /**
   * Volcano marks all the pods of a restart, then deletes them, and only then writes the status.
   */
  static final String OUT_OF_SYNC = "volcano.sh/controller-out-of-sync";

  /** A mark that is older than this is left from an eviction that did not happen. */
  private static final Duration MARK_LIFETIME = Duration.ofMinutes(1);

  enum Phase {
    PENDING("Pending"),
    RUNNING("Running"),
    SUCCEEDED("Succeeded"),
    FAILED("Failed"),
    UNKNOWN("Unknown");

    private final String text;

    Phase(String text) {
      this.text = text;
    }

    static Phase parse(@Nullable String text) {
      return Stream.of(values())
          .filter(phase -> phase.text.equals(text))
          .findFirst()
          .orElse(PENDING);
    }

    boolean ended() {
      return this == SUCCEEDED || this == FAILED;
    }

    @Override
    public String toString() {
      return text;
    }
  }

  static Member of(Pod pod, Slot slot) {
    PodStatus status = requireNonNullElseGet(pod.getStatus(), PodStatus::new);
    List<ContainerStatus> containers =
        Stream.concat(
                status.getContainerStatuses().stream(), status.getInitContainerStatuses().stream())
            .toList();
    List<ContainerStateTerminated> ends =
        containers.stream()
            .map(ContainerStatus::getState)
            .filter(Objects::nonNull)
            .map(ContainerState::getTerminated)
            .filter(Objects::nonNull)
            .toList();
    Optional<Instant> ended =
        ends.stream()
            .flatMap(end -> Times.parse(end.getFinishedAt()).stream())
            .max(Comparator.naturalOrder());
    Optional<Instant> deleted = deletionOf(pod);
    Instant created = Times.parse(pod.getMetadata().getCreationTimestamp()).orElse(Instant.EPOCH);
    Phase reported = Phase.parse(status.getPhase());
    Phase phase =
        reported.ended() && deleted.isPresent() && !endedBeforeDeletion(pod, ended, deleted.get())
            ? Phase.RUNNING
            : reported;
    return new Member(
        pod.getMetadata().getUid(),
        slot,
        Metadata.annotation(pod, JobNames.JOB_VERSION)
            .filter(text -> text.matches("\\d{1,9}"))
            .map(Integer::valueOf)
            .orElse(Integer.MAX_VALUE),
        phase,
        phase == Phase.RUNNING
            && status.getContainerStatuses().stream()
                .allMatch(container -> Boolean.TRUE.equals(container.getReady())),
        phase == Phase.FAILED ? exitCode(ends) : 0,
        containers.stream()
            .mapToInt(container -> requireNonNullElse(container.getRestartCount(), 0))
            .sum(),
        pod.hasFinalizer(JobNames.TRACKING),
        deleted.isPresent(),
        deleted.filter(time -> isEvictedByUs(pod, time)).isPresent(),
        Metadata.annotations(pod).containsKey(OUT_OF_SYNC),
        Objects.equals(pod.getSpec().getActiveDeadlineSeconds(), EXPIRED_DEADLINE_SECONDS),
        pod.getSpec().getNodeName() != null,
        created,
        ended.filter(_ -> phase.ended()).or(() -> deleted).orElse(created));
  }

  /** Its work is not done, and it was made while another controller ran the job. */
  boolean isUnfinishedStranger() {
    return !tracked && !terminating && phase != Phase.SUCCEEDED;
  }

  /** The timestamp itself is the end of the grace period. */
  private static Optional<Instant> deletionOf(Pod pod) {
    return Times.parse(pod.getMetadata().getDeletionTimestamp())
        .map(deadline ->
            deadline.minusSeconds(
                requireNonNullElse(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L)));
  }

  /**
   * Many programs exit with zero when they are told to stop, and that is no success. A deletion
   * raises the generation, which is surer than comparing a node's clock with the API server's.
   */
  private static boolean endedBeforeDeletion(Pod pod, Optional<Instant> ended, Instant deleted) {
    if (requireNonNullElse(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L) > 0) {
      return false;
    }
    Long observed = pod.getStatus().getObservedGeneration();
    Long generation = pod.getMetadata().getGeneration();
    return (observed == null || generation == null)
        ? ended.filter(deleted::isAfter).isPresent()
        : observed < generation;
  }

  /** The first container's, or where that did not fail, that of one that did. */
  private static int exitCode(List<ContainerStateTerminated> ends) {
    return ends.stream()
        .map(ContainerStateTerminated::getExitCode)
        .filter(code -> code != null && code != 0)
        .findFirst()
        .orElse(0);
  }

  private static boolean isEvictedByUs(Pod pod, Instant deleted) {
    return Metadata.annotation(pod, JobNames.EVICTION_ORDERED)
            .flatMap(Times::parse)
            .filter(
                ordered -> Duration.between(ordered, deleted).abs().compareTo(MARK_LIFETIME) < 0)
            .isPresent()
        && pod.getStatus().getConditions().stream()
            .anyMatch(condition -> "EvictionByEvictionAPI".equals(condition.getReason()));
  }
}
