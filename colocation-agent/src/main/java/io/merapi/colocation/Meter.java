package io.merapi.colocation;

import io.merapi.colocation.cgroup.PodCgroups;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures what the pods use, from their cgroups' counters. */
final class Meter {
  /**
   * What was used since the reading before.
   *
   * @param byUid of every pod's cgroup, whether or not its pod is known
   * @param outside what ran outside pods, if that is to count
   */
  record Reading(Duration span, Map<String, Use> byUid, Use outside) {
    Use of(Resident resident) {
      return byUid.getOrDefault(resident.uid(), Use.NONE);
    }

    Use total() {
      return byUid.values().stream().reduce(outside, Use::plus);
    }

    Use totalWithout(List<Resident> residents, Predicate<Resident> isLeftOut) {
      Use leftOut = residents.stream().filter(isLeftOut).map(this::of).reduce(Use.NONE, Use::plus);
      Use total = total();
      return Use.from(kind -> total.of(kind) - leftOut.of(kind));
    }
  }

  /** {@code /proc/stat} counts in hundredths of a second on every architecture of ours. */
  private static final long NANOSECONDS_A_TICK = 10_000_000;

  private static final String MACHINE = "";

  private final Duration period;
  private final @Nullable Path proc;
  private Map<String, Long> counters = Map.of();
  private @Nullable Long readAt;

  /** With a {@code /proc}, what runs outside pods counts too. */
  Meter(Duration period, @Nullable Path proc) {
    this.period = period;
    this.proc = proc;
  }

  /** Empty the first time, and until a period has passed. Takes a monotonic time in nanoseconds. */
  Optional<Reading> read(PodCgroups cgroups, long now) {
    Long before = readAt;
    if (before != null && now - before < period.toNanos()) {
      return Optional.empty();
    }
    Map<String, Long> earlier = counters;
    counters = new HashMap<>();
    readAt = now;
    cgroups
        .byUid()
        .forEach((uid, cgroup) -> cgroup.cpuTime().ifPresent(time -> counters.put(uid, time)));
    if (proc != null) {
      counters.put(MACHINE, busyTime(proc));
    }
    if (before == null) {
      return Optional.empty();
    }
    ToLongFunction<String> millicores =
        key ->
            Math.round(
                1000.0
                    * Math.max(0, counters.getOrDefault(key, 0L) - earlier.getOrDefault(key, 0L))
                    / (now - before));
    Map<String, Use> byUid = new HashMap<>();
    cgroups
        .byUid()
        .forEach((uid, cgroup) ->
            byUid.put(uid, new Use(millicores.applyAsLong(uid), cgroup.workingSet())));
    Use ofPods = byUid.values().stream().reduce(Use.NONE, Use::plus);
    Use machine =
        proc == null ? Use.NONE : new Use(millicores.applyAsLong(MACHINE), usedMemory(proc));
    return Optional.of(
        new Reading(
            Duration.ofNanos(now - before),
            byUid,
            Use.from(kind -> Math.max(0, machine.of(kind) - ofPods.of(kind)))));
  }

  /** User, nice, system and both kinds of interrupt. */
  private static long busyTime(Path proc) {
    List<String> columns = columnsOf(proc.resolve("stat"), "cpu");
    return NANOSECONDS_A_TICK
        * IntStream.of(1, 2, 3, 6, 7)
            .mapToLong(column -> Long.parseLong(columns.get(column)))
            .sum();
  }

  private static long usedMemory(Path proc) {
    ToLongFunction<String> kibibytes =
        key -> Long.parseLong(columnsOf(proc.resolve("meminfo"), key).get(1));
    return 1024 * (kibibytes.applyAsLong("MemTotal:") - kibibytes.applyAsLong("MemAvailable:"));
  }

  private static List<String> columnsOf(Path file, String key) {
    try (Stream<String> lines = Files.lines(file)) {
      return List.of(
          lines.filter(line -> line.startsWith(key + " ")).findFirst().orElseThrow().split(" +"));
    } catch (IOException failure) {
      throw new UncheckedIOException(file + " cannot be read", failure);
    }
  }
}
