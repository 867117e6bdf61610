package io.merapi.controllers.job;

import io.merapi.api.batch.JobStatus;
import io.merapi.api.hub.HubNames;
import io.merapi.controllers.base.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What the controller must remember of a job. It lies in {@code status.controlledResources}, so
 * that one write both decides a thing and records it.
 *
 * @param doomed slots whose present pods are to be deleted, for a restart
 * @param timers actions that wait for their time-outs
 * @param retiredGroup the UID of a PodGroup that is to be deleted, or empty
 * @param lastCommand the UID of the Command that was served last, or empty
 * @param lastEviction when Merapi last evicted one of the pods
 */
record Ledger(
    Slots succeeded,
    Slots doomed,
    List<Trigger> timers,
    String retiredGroup,
    String lastCommand,
    Optional<Instant> lastEviction) {
  /** The generation of the job for which the plugins' objects were last made. */
  static final String PROVIDED = "merapi.io/provided";

  private static final String SUCCEEDED = "merapi.io/succeeded";
  private static final String DOOMED = "merapi.io/restarting";
  private static final String TIMERS = "merapi.io/timers";
  private static final String RETIRED_GROUP = "merapi.io/retired-group";
  private static final String LAST_EVICTION = "merapi.io/last-eviction";

  /** What someone has made unreadable is left out, so that the job can go on. */
  static Ledger of(JobStatus status) {
    Map<String, String> entries = status.controlledResources();
    return new Ledger(
        read(entries.getOrDefault(SUCCEEDED, ""), Slots::parse).orElse(Slots.NONE),
        read(entries.getOrDefault(DOOMED, ""), Slots::parse).orElse(Slots.NONE),
        entries
            .getOrDefault(TIMERS, "")
            .lines()
            .flatMap(line -> read(line, Trigger::parse).stream())
            .toList(),
        entries.getOrDefault(RETIRED_GROUP, ""),
        entries.getOrDefault(HubNames.LAST_COMMAND, ""),
        Times.parse(entries.get(LAST_EVICTION)));
  }

  static boolean isOfPlugins(String key) {
    return key.startsWith("plugin-") || key.equals(PROVIDED);
  }

  /** The entries, with this ledger in place of theirs. */
  Map<String, String> writtenInto(Map<String, String> entries) {
    Map<String, String> result = new TreeMap<>(entries);
    Map.of(
            SUCCEEDED,
            succeeded.toString(),
            DOOMED,
            doomed.toString(),
            TIMERS,
            timers.stream().map(Trigger::toString).collect(Collectors.joining("\n")),
            RETIRED_GROUP,
            retiredGroup,
            HubNames.LAST_COMMAND,
            lastCommand,
            LAST_EVICTION,
            lastEviction.map(Times::format).orElse(""))
        .forEach((key, value) -> result.compute(key, (_, _) -> value.isEmpty() ? null : value));
    return result;
  }

  private static <T> Optional<T> read(String text, Function<String, T> parser) {
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }
}
