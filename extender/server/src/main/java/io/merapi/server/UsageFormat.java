package io.merapi.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.merapi.engine.protocol.UsageHistory;
import io.merapi.engine.protocol.UsageHistory.Entry;
import io.merapi.engine.spec.Resources;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The stored form of past usage. Every later release must read each version that was written. */
final class UsageFormat {
  static final int VERSION = 1;

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /** What stored text turns out to be. */
  sealed interface Reading {}

  record Sound(UsageHistory history) implements Reading {}

  record Newer(String version) implements Reading {}

  record Damaged(String why) implements Reading {}

  /** The text to store, and how many queues and namespaces did not fit in it. */
  record Writing(String text, int leftOut) {}

  private UsageFormat() {}

  static Reading read(String text) {
    try {
      JsonNode root = JSON.readTree(text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
      require(root.isObject(), "it", "a JSON object");
      JsonNode version = root.path("version");
      require(version.isNumber() && version.asDouble() >= 1, "version", "a number from 1 up");
      if (version.asDouble() > VERSION) {
        return new Newer(version.toString());
      }
      return new Sound(
          new UsageHistory(
              time(root.path("at")), entries(root, "queues"), entries(root, "namespaces")));
    } catch (JacksonException failure) {
      return new Damaged("it is not JSON: " + failure.getOriginalMessage());
    } catch (IllegalArgumentException failure) {
      return new Damaged(String.valueOf(failure.getMessage()));
    }
  }

  /** Queues go in before namespaces, and of each the heaviest users first, while there is room. */
  static Writing write(UsageHistory history, int maxBytes) {
    ObjectNode root = JSON.createObjectNode();
    root.put("version", VERSION).put("at", Instant.ofEpochMilli(history.at()).toString());
    ObjectNode queues = root.putObject("queues");
    ObjectNode namespaces = root.putObject("namespaces");
    int room = fill(queues, history.queues(), maxBytes - sizeOf(root));
    fill(namespaces, history.namespaces(), room);
    int all = history.queues().size() + history.namespaces().size();
    return new Writing(root.toString(), all - queues.size() - namespaces.size());
  }

  /** Returns the room that is left. */
  private static int fill(ObjectNode section, Map<String, Entry> entries, int room) {
    int left = room;
    for (Map.Entry<String, Entry> tenant : heaviestFirst(entries)) {
      ObjectNode member = JSON.createObjectNode();
      member
          .putObject(tenant.getKey())
          .putPOJO("average", new TreeMap<>(tenant.getValue().average()))
          .putPOJO("held", tenant.getValue().held().amounts());
      // Its braces are not stored, and so pay for the comma.
      left -= sizeOf(member);
      if (left < 0) {
        return 0;
      }
      section.setAll(member);
    }
    return left;
  }

  private static List<Map.Entry<String, Entry>> heaviestFirst(Map<String, Entry> entries) {
    Map<String, Double> totals = new HashMap<>();
    entries
        .values()
        .forEach(entry ->
            entry
                .average()
                .forEach((resource, amount) -> totals.merge(resource, amount, Double::sum)));
    return new TreeMap<>(entries)
        .entrySet().stream()
            .sorted(Comparator.comparingDouble(tenant -> -dominantShare(tenant.getValue(), totals)))
            .toList();
  }

  private static double dominantShare(Entry entry, Map<String, Double> totals) {
    return entry.average().entrySet().stream()
        .filter(usage -> usage.getValue() > 0)
        .mapToDouble(usage -> usage.getValue() / totals.getOrDefault(usage.getKey(), 1.0))
        .max()
        .orElse(0);
  }

  private static int sizeOf(JsonNode node) {
    return node.toString().getBytes(UTF_8).length;
  }

  private static long time(JsonNode at) {
    try {
      long time = Instant.parse(at.asString("")).toEpochMilli();
      require(time >= 0, "at", "after 1970");
      return time;
    } catch (DateTimeException | ArithmeticException _) {
      throw new IllegalArgumentException("at must be a time such as 2026-01-31T12:00:00Z");
    }
  }

  private static Map<String, Entry> entries(JsonNode root, String section) {
    return members(
        root.path(section),
        section,
        (entry, path) ->
            new Entry(
                members(entry.path("average"), path + ".average", UsageFormat::average),
                new Resources(members(entry.path("held"), path + ".held", UsageFormat::held))));
  }

  private static double average(JsonNode amount, String path) {
    double value = amount.isNumber() ? amount.asDouble(-1) : -1;
    require(value >= 0 && Double.isFinite(value), path, "a number from 0 up");
    return value;
  }

  private static long held(JsonNode amount, String path) {
    require(amount.canConvertToLong() && amount.asLong() >= 0, path, "a whole number from 0 up");
    return amount.asLong();
  }

  private static <T> Map<String, T> members(
      JsonNode object, String path, BiFunction<JsonNode, String, T> reader) {
    require(object.isObject(), path, "an object");
    Map<String, T> members = new TreeMap<>();
    object.forEachEntry((name, value) -> members.put(name, reader.apply(value, path + "." + name)));
    return members;
  }

  private static void require(boolean holds, String path, String expectation) {
    if (!holds) {
      throw new IllegalArgumentException(path + " must be " + expectation);
    }
  }
}
