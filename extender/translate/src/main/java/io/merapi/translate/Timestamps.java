package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.PodTimes;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Reads an object's times, in milliseconds since the epoch. */
public final class Timestamps {
  private record Reading(String text, long millis) {}

  /** Parsing is slow, and objects that come together mostly have the same second. */
  private static volatile Reading lastRead = new Reading("1970-01-01T00:00:00Z", 0);

  private Timestamps() {}

  /** Zero for an object that no API server has stored. */
  static long createdAt(HasMetadata object) {
    String timestamp = object.getMetadata().getCreationTimestamp();
    return timestamp == null ? 0 : millisOf(timestamp);
  }

  /** For a pod that was created on its node, its creation. */
  public static long boundAt(Pod pod) {
    return Optional.ofNullable(pod.getStatus())
        .flatMap(Timestamps::scheduledAt)
        .map(Timestamps::millisOf)
        .orElseGet(() -> createdAt(pod));
  }

  static PodTimes timesOf(Pod pod) {
    Long deadline = pod.getSpec().getActiveDeadlineSeconds();
    // The API server sets it to the end of the grace period.
    String deletion = pod.getMetadata().getDeletionTimestamp();
    return new PodTimes(
        Pods.nodeOf(pod) == null ? null : startedAt(pod),
        deadline == null ? null : TimeUnit.SECONDS.toMillis(deadline),
        deletion == null ? null : millisOf(deletion),
        "Always".equals(pod.getSpec().getRestartPolicy()));
  }

  /** The kubelet counts a deadline from its own start time. Until it writes one, the bind does. */
  private static long startedAt(Pod pod) {
    return Optional.ofNullable(pod.getStatus())
        .map(PodStatus::getStartTime)
        .map(Timestamps::millisOf)
        .orElseGet(() -> boundAt(pod));
  }

  private static Optional<String> scheduledAt(PodStatus status) {
    return Absent.asEmpty(status.getConditions()).stream()
        .filter(each -> "PodScheduled".equals(each.getType()) && "True".equals(each.getStatus()))
        .findFirst()
        .map(PodCondition::getLastTransitionTime);
  }

  private static long millisOf(String timestamp) {
    Reading last = lastRead;
    if (!last.text().equals(timestamp)) {
      last = new Reading(timestamp, Instant.parse(timestamp).toEpochMilli());
      lastRead = last;
    }
    return last.millis();
  }
}
