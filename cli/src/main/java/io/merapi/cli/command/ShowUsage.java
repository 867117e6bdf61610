package io.merapi.cli.command;

import io.merapi.cli.document.Json;
import io.merapi.cli.document.YamlWriter;
import io.merapi.cli.insight.GpuHours;
import io.merapi.cli.terminal.Exit;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(description = "Show GPU-hours by queue, namespace and card model.")
final class ShowUsage extends ClusterAction {
  private static final Pattern DAYS = Pattern.compile("(\\d{1,5})d");

  enum Format {
    CSV,
    JSON,
    YAML;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Option(
      names = "--since",
      paramLabel = "DURATION",
      description = "How far back to start, such as 12h or 7d. Default: 30d.")
  String since = "30d";

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Or when: a date in UTC, or a time such as 2027-01-04T09:00:00Z.")
  String from = "";

  @Option(
      names = "--to",
      paramLabel = "TIME",
      description = "Up to when, and not including it. Default: now.")
  String to = "";

  @Option(
      names = "--by",
      split = ",",
      paramLabel = "KEY",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all three.")
  List<GpuHours.Key> keys = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "One of ${COMPLETION-CANDIDATES}.")
  @Nullable Format format;

  @Option(names = "--no-headers", description = "Leave out the titles.")
  boolean untitled;

  @Mixin SchedulerFlags scheduler = new SchedulerFlags();

  @Override
  Exit run(Session session) {
    if (isGiven("--since") && isGiven("--from")) {
      throw badInput("give --since or --from, not both");
    }
    Instant end = to.isEmpty() ? session.terminal().clock().instant() : timeOf("--to", to);
    Instant start = from.isEmpty() ? end.minus(lengthOf(since)) : timeOf("--from", from);
    if (!start.isBefore(end)) {
      throw badInput("the period must start before it ends");
    }
    JsonNode answer =
        scheduler
            .connect(session)
            .get("usage", Map.of("from", start.toString(), "to", end.toString()));
    Json.list(answer, "warnings").forEach(warning -> session.terminal().warn(Json.text(warning)));
    GpuHours hours =
        new GpuHours(
            answer,
            keys.isEmpty() ? List.of(GpuHours.Key.values()) : keys.stream().distinct().toList());
    session
        .terminal()
        .print(
            switch (format) {
              case CSV -> hours.csv(!untitled);
              case JSON -> Json.pretty(hours.data());
              case YAML -> YamlWriter.write(hours.data());
              case null -> hours.table(!untitled, session.times());
            });
    return Exit.DONE;
  }

  private static Duration lengthOf(String text) {
    Matcher days = DAYS.matcher(text);
    return days.matches()
        ? Duration.ofDays(Long.parseLong(days.group(1)))
        : duration("--since", text);
  }

  private static Instant timeOf(String flag, String text) {
    try {
      return text.contains("T")
          ? OffsetDateTime.parse(text).toInstant()
          : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
    } catch (DateTimeParseException _) {
      throw badInput(
          "%s must be a date such as 2027-01-04, or a time such as 2027-01-04T09:00:00Z"
              .formatted(flag));
    }
  }
}
