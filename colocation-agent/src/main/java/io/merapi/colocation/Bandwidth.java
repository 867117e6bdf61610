package io.merapi.colocation;

import io.merapi.api.colocation.ColocationNames;
import io.merapi.colocation.cgroup.Cgroup;
import io.merapi.colocation.config.Feature;
import io.merapi.colocation.config.Settings;
import io.merapi.colocation.network.Links;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Divides among the batch pods what they may send, which is less while the services send much. */
final class Bandwidth {
  private static final long BYTES_A_MEGABIT = 125_000;
  private static final long LEAST_RATE = 12_500;

  /** A rate of zero is no limit. */
  private record Shaping(long process, long rate, @Nullable String failure) {}

  private final Links links;
  private final Map<String, Shaping> shaped = new HashMap<>();
  private Map<String, Long> sent = Map.of();
  private double servicesRate;

  Bandwidth(Links links) {
    this.links = links;
  }

  void measure(List<Resident> residents, Duration span) {
    Map<String, Long> earlier = sent;
    sent = new HashMap<>();
    residents.stream()
        .filter(each -> !each.isBatch())
        .forEach(each ->
            processOf(each)
                .flatMap(links::bytesSent)
                .ifPresent(bytes -> sent.put(each.uid(), bytes)));
    long bytes =
        sent.entrySet().stream()
            .mapToLong(each ->
                Math.max(0, each.getValue() - earlier.getOrDefault(each.getKey(), each.getValue())))
            .sum();
    servicesRate = bytes * 1e9 / span.toNanos();
  }

  /** Each pod is visited once at least, as an earlier agent may have left it a limit. */
  void tend(List<Resident> residents, Settings settings, Findings findings) {
    shaped.keySet().retainAll(residents.stream().map(Resident::uid).collect(Collectors.toSet()));
    boolean isOn = settings.has(Feature.NETWORK_QOS) && survey(settings.network(), findings);
    long batchPods =
        residents.stream().filter(each -> each.isBatch() && !usesHostNetwork(each)).count();
    long rate =
        isOn ? Math.max(LEAST_RATE, allowed(settings.network()) / Math.max(1, batchPods)) : 0;
    for (Resident resident : residents) {
      long wanted = resident.isBatch() ? rate : 0;
      String failure =
          usesHostNetwork(resident) ? "it uses the node's own network" : shape(resident, wanted);
      if (wanted > 0 && failure != null) {
        findings.complain(
            resident.pod(), "QosNotApplied", "its bandwidth is not capped: " + failure);
        findings.worksInPart(
            Feature.NETWORK_QOS, "some batch pod is not capped, and its events say why");
      }
    }
  }

  private boolean survey(Settings.Network network, Findings findings) {
    String obstacle =
        links
            .obstacle()
            .orElse(
                network.megabits() == 0
                    ? "the node has no annotation " + ColocationNames.BANDWIDTH
                    : null);
    if (obstacle == null) {
      findings.works(Feature.NETWORK_QOS);
    } else {
      findings.cannotWork(Feature.NETWORK_QOS, obstacle);
    }
    return obstacle == null;
  }

  private long allowed(Settings.Network network) {
    long onePercent = network.megabits() * BYTES_A_MEGABIT / 100;
    return onePercent
        * (servicesRate > onePercent * network.mark() ? network.low() : network.high());
  }

  /** Returns why it failed, or null. */
  private @Nullable String shape(Resident resident, long rate) {
    Shaping last = shaped.get(resident.uid());
    if (links.obstacle().isPresent() || (rate == 0 && last != null && last.rate == 0)) {
      return null;
    }
    Long process = processOf(resident).orElse(null);
    if (process == null || new Shaping(process, rate, null).equals(last)) {
      return null;
    }
    String failure = null;
    try {
      if (rate > 0) {
        links.limit(process, rate);
      } else {
        links.release(process);
      }
    } catch (IOException cause) {
      failure = cause.getMessage();
    }
    shaped.put(resident.uid(), new Shaping(process, rate, failure));
    return failure;
  }

  /** That of its sandbox if it has one, which no container can replace. */
  private static Optional<Long> processOf(Resident resident) {
    Set<Cgroup> ofContainers =
        resident.parts().stream()
            .map(Resident.Part::cgroup)
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
    return resident.children().stream()
        .filter(child -> !usesHostNetwork(resident) && !child.name().contains("conmon"))
        .sorted(Comparator.comparing(ofContainers::contains))
        // crun keeps the processes in a cgroup within the container's.
        .flatMap(child -> Stream.concat(Stream.of(child), child.children().stream()))
        .flatMap(each -> each.processes().stream())
        .findFirst();
  }

  private static boolean usesHostNetwork(Resident resident) {
    return Boolean.TRUE.equals(resident.pod().getSpec().getHostNetwork());
  }
}
