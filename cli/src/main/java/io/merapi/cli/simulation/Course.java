package io.merapi.cli.simulation;

import io.merapi.cli.scenario.Workload;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.GroupRef;
import io.merapi.engine.spec.PodRef;
import io.merapi.engine.spec.PodSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One job's life in a run. It stands in for its controller, the API server and the kubelets. */
final class Course {
  private record Living(PodSpec pod, PodSpec remade) {}

  private final Workload job;
  private final Driver driver;
  private final Allocation allocation;
  private final int size;
  private final double gpus;
  private final boolean wasRunning;
  private Map<String, Living> pods = new LinkedHashMap<>();
  private int placed;
  private int remakes;
  private @Nullable Long startedAt;
  private @Nullable Long endedAt;
  private String reason = "";

  /** Submits it. */
  Course(Workload job, Driver driver, Allocation allocation) {
    this.job = job;
    this.driver = driver;
    this.allocation = allocation;
    driver.apply(job.group());
    for (Workload.Replica replica : job.replicas().get()) {
      PodSpec pod = driver.create(replica.present(), replica.present().ref().uid());
      pods.put(pod.ref().uid(), new Living(pod, replica.remade()));
      placed += pod.holdsRoom() || pod.phase() == PodSpec.Phase.SUCCEEDED ? 1 : 0;
      allocation.count(pod, pod.holdsRoom() ? 1 : 0);
    }
    size = pods.size();
    gpus = pods.values().stream().mapToDouble(each -> allocation.gpusOf(each.pod())).sum();
    wasRunning = isWhole();
    if (wasRunning) {
      startedAt =
          pods.values().stream()
              .map(each -> each.pod().times().startedAt())
              .filter(Objects::nonNull)
              .max(Long::compare)
              .orElse(driver.now());
    }
  }

  GroupRef group() {
    return job.group().group().ref();
  }

  String name() {
    return job.name();
  }

  Set<String> uids() {
    return pods.keySet();
  }

  PodSpec successorOf(PodRef pod) {
    return Driver.inDirectLane(
        Objects.requireNonNull(pods.get(pod.uid())).remade(), pod.uid() + "-next");
  }

  boolean waits() {
    return startedAt == null && !pods.isEmpty();
  }

  /** When it will end, as things stand. */
  long end() {
    Long runTime = job.runTime();
    return startedAt == null || runTime == null || endedAt != null
        ? Long.MAX_VALUE
        : startedAt + runTime;
  }

  /** Returns whether that has started the job. */
  boolean bind(Decision.Placement placement) {
    Living old = Objects.requireNonNull(pods.get(placement.pod().uid()));
    PodSpec pod = driver.bind(old.pod(), placement);
    pods.put(pod.ref().uid(), new Living(pod, old.remade()));
    allocation.count(pod, 1);
    placed++;
    boolean starts = startedAt == null && isWhole();
    if (starts) {
      startedAt = driver.now();
    }
    return starts;
  }

  /**
   * Returns the GPU-hours of work that are lost. A job that falls below its minimum starts over.
   */
  double evict(List<String> uids) {
    double lost = 0;
    for (String uid : uids) {
      Living victim = Objects.requireNonNull(pods.remove(uid));
      PodSpec pod = victim.pod();
      remove(pod);
      placed--;
      long ran = driver.now() - Objects.requireNonNullElse(pod.times().startedAt(), driver.now());
      lost += allocation.gpusOf(pod) * ran / Duration.ofHours(1).toMillis();
      if (Objects.requireNonNull(pod.membership()).disruption().recreated()) {
        PodSpec next =
            driver.create(
                victim.remade(), victim.remade().ref().uid() + "-" + remakes++ + "-again");
        pods.put(next.ref().uid(), new Living(next, victim.remade()));
      }
    }
    if (!isWhole()) {
      startedAt = null;
      reason = pods.isEmpty() ? "it was evicted, and no controller makes its pods again" : "";
    }
    return lost;
  }

  void finish() {
    endedAt = driver.now();
    withdraw();
  }

  void withdraw() {
    // The group goes first, or the room of a Job's pods would be kept for their replacements.
    driver.apply(new Event.RemoveGroup(group()));
    pods.values().forEach(each -> remove(each.pod()));
    pods = new HashMap<>(0);
  }

  void explain(String words) {
    reason = words;
  }

  Fate fate(long start) {
    return new Fate(
        job.name(),
        job.group().group().queue(),
        size,
        gpus,
        job.submittedAt() - start,
        startedAt == null ? null : Long.valueOf(startedAt - start),
        endedAt == null ? null : Long.valueOf(endedAt - start),
        wasRunning,
        startedAt == null ? reason : "");
  }

  private boolean isWhole() {
    return placed >= Math.max(1, job.group().group().minMember());
  }

  private void remove(PodSpec pod) {
    driver.apply(new Event.RemovePod(pod.ref().uid()));
    allocation.count(pod, pod.holdsRoom() ? -1 : 0);
  }
}
