package io.merapi.server.load;

import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.kube.Failures;
import io.merapi.translate.configuration.MetricsSource;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the last credible load of each node for as long as it is fresh. For one thread. */
final class LoadPoller {
  /** Volcano's limit, unless two intervals are longer. */
  private static final Duration FRESH_FOR = Duration.ofMinutes(5);

  /** Rounding takes a load a little beyond its range. Much more is a percentage, or nonsense. */
  private static final double SLACK = 0.25;

  private static final int NODES_SHOWN = 3;

  /**
   * @param unmeasured how many nodes have no load
   * @param trouble what to warn of, or null
   */
  record Outcome(
      Map<String, MeasuredLoad> loads,
      int unmeasured,
      boolean hasFailed,
      @Nullable String trouble) {}

  private final MetricsSource settings;
  private final Source source;
  private final InstantSource clock;
  private final Map<String, MeasuredLoad> known = new HashMap<>();
  private final Map<String, Long> askedAt = new HashMap<>();

  LoadPoller(MetricsSource settings, Source source, InstantSource clock) {
    this.settings = settings;
    this.source = source;
    this.clock = clock;
  }

  static boolean isCredible(MeasuredLoad load) {
    return Math.abs(load.cpu() - 0.5) <= 0.5 + SLACK
        && Math.abs(load.memory() - 0.5) <= 0.5 + SLACK;
  }

  Outcome poll(List<String> nodes) throws InterruptedException {
    String failure = null;
    try {
      // The stalest first, or a source that fails halfway would never be asked about the rest.
      Stream<String> inOrder =
          nodes.stream().sorted(Comparator.comparingLong(node -> askedAt.getOrDefault(node, 0L)));
      for (List<String> batch :
          inOrder
              .gather(Gatherers.windowFixed(Math.clamp(nodes.size(), 1, source.batchSize())))
              .toList()) {
        batch.forEach(node -> askedAt.put(node, clock.millis()));
        take(batch, source.read(batch, clock.millis()));
      }
    } catch (IOException cause) {
      failure = cause.getMessage();
    } catch (RuntimeException cause) {
      failure = Failures.describe(cause);
    }
    long oldest =
        clock.millis() - Math.max(FRESH_FOR.toMillis(), 2 * settings.interval().toMillis());
    Set<String> present = Set.copyOf(nodes);
    askedAt.keySet().retainAll(present);
    known
        .entrySet()
        .removeIf(each -> !present.contains(each.getKey()) || each.getValue().at() < oldest);
    List<String> unmeasured =
        nodes.stream().filter(node -> !known.containsKey(node)).sorted().toList();
    return new Outcome(
        Map.copyOf(known), unmeasured.size(), failure != null, describe(failure, unmeasured));
  }

  private void take(List<String> batch, Map<String, MeasuredLoad> answer) {
    for (String node : batch) {
      MeasuredLoad load = answer.get(node);
      if (load != null && isCredible(load)) {
        known.put(
            node,
            new MeasuredLoad(
                Math.clamp(load.cpu(), 0, 1), Math.clamp(load.memory(), 0, 1), load.at()));
      } else {
        known.remove(node);
      }
    }
  }

  private @Nullable String describe(@Nullable String failure, List<String> unmeasured) {
    List<String> parts = new ArrayList<>();
    if (failure != null) {
      parts.add("the nodes' load cannot be read from %s: %s".formatted(settings, failure));
    }
    if (!unmeasured.isEmpty()) {
      parts.add(
          "requests stand in for the load of %s%s, for which %s has no fresh figures between 0 and 1"
              .formatted(
                  String.join(
                      ", ", unmeasured.subList(0, Math.min(NODES_SHOWN, unmeasured.size()))),
                  unmeasured.size() > NODES_SHOWN
                      ? " and %d more".formatted(unmeasured.size() - NODES_SHOWN)
                      : "",
                  settings.typeName()));
    }
    return parts.isEmpty() ? null : String.join("; ", parts);
  }
}
