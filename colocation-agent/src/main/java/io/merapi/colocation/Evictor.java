package io.merapi.colocation;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.colocation.config.Flags;
import io.merapi.colocation.config.Kind;
import io.merapi.kube.Failures;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Evicts batch pods, one at a time, and no other pod for any cause. */
final class Evictor {
  private static final int CRITICAL_PRIORITY = 2_000_000_000;

  /** To evict a pod that uses less would relieve nothing. */
  private static final Use TRIFLE = new Use(10, 1 << 20);

  /** Each may take seconds to be refused. */
  private static final int MOST_TRIES = 3;

  /** For a victim to go, before the next is chosen regardless. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  private static final Duration PAUSE_AFTER_A_REFUSAL = Duration.ofSeconds(30);

  private record Refusal(String message, long until) {}

  private final Cluster cluster;
  private final Map<String, Refusal> refusals = new HashMap<>();
  private final Set<String> evicted = new HashSet<>();
  private long lastEvictedAt;
  private int evictions;

  Evictor(Cluster cluster) {
    this.cluster = cluster;
  }

  int evictions() {
    return evictions;
  }

  /** Call for each reading, with a monotonic time in nanoseconds. */
  void review(List<Resident> residents, Meter.Reading reading, Optional<Kind> pressed, long now) {
    Set<String> present = residents.stream().map(Resident::uid).collect(Collectors.toSet());
    refusals.keySet().retainAll(present);
    // This reading still holds some use of a victim that has only just gone.
    boolean awaitsAVictim = !evicted.isEmpty() && now - lastEvictedAt < LONGEST_WAIT.toNanos();
    evicted.retainAll(present);
    List<Resident> open = residents.stream().filter(each -> mayEvict(each, now)).toList();
    for (Resident each : open) {
      if (Holds.isOverdrawn(each) && evict(each, "it uses more memory than it has borrowed", now)) {
        return;
      }
    }
    Kind kind = pressed.orElse(null);
    if (kind == null || awaitsAVictim) {
      return;
    }
    String cause = "its node's use of %s is above the high mark".formatted(kind.word());
    var _ =
        open.stream()
            .filter(each -> reading.of(each).of(kind) >= TRIFLE.of(kind))
            .sorted(
                Comparator.comparing(Evictor::asksToStay)
                    .thenComparingInt(Evictor::priorityOf)
                    .thenComparingLong(each -> -reading.of(each).of(kind)))
            .limit(MOST_TRIES)
            .anyMatch(each -> evict(each, cause, now));
  }

  private boolean mayEvict(Resident resident, long now) {
    Refusal refusal = refusals.get(resident.uid());
    return resident.isBatch()
        && resident.pod().getMetadata().getDeletionTimestamp() == null
        && !evicted.contains(resident.uid())
        && priorityOf(resident) < CRITICAL_PRIORITY
        && Metadata.controller(resident.pod())
            .filter(owner -> Set.of("DaemonSet", "Node").contains(owner.getKind()))
            .isEmpty()
        && (refusal == null || now - refusal.until >= 0);
  }

  private boolean evict(Resident victim, String cause, long now) {
    try {
      cluster.evict(victim.pod());
    } catch (KubernetesClientException failure) {
      Refusal refusal =
          new Refusal(Failures.describe(failure), now + PAUSE_AFTER_A_REFUSAL.toNanos());
      Refusal last = refusals.put(victim.uid(), refusal);
      if (last == null || !last.message.equals(refusal.message)) {
        cluster.warn(
            victim.pod(),
            "EvictionRefused",
            "it should go, as %s, but: %s".formatted(cause, refusal.message));
      }
      return false;
    }
    evicted.add(victim.uid());
    lastEvictedAt = now;
    evictions++;
    cluster.warn(victim.pod(), "Evict", "evicted, as " + cause);
    return true;
  }

  private static boolean asksToStay(Resident resident) {
    return Metadata.annotation(resident.pod(), Names.PREEMPTABLE)
        .flatMap(Flags::parse)
        .equals(Optional.of(false));
  }

  private static int priorityOf(Resident resident) {
    return Objects.requireNonNullElse(resident.pod().getSpec().getPriority(), 0);
  }
}
