package io.merapi.discovery.configuration;

import io.merapi.api.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A YAML mapping that knows which of its keys were never asked for. A bad value gives an {@link
 * IllegalArgumentException} with its path. No value is quoted there, since one may be a password.
 */
final class Fields {
  private final String path;
  private final JsonNode mapping;
  private final Set<String> asked = new HashSet<>();
  private final List<Fields> parts = new ArrayList<>();

  /** The path is empty, or ends in a full stop. */
  Fields(String path, JsonNode mapping) {
    this.path = path;
    this.mapping = mapping;
    if (!mapping.isObject() && !mapping.isMissingNode() && !mapping.isNull()) {
      throw new IllegalArgumentException(
          (path.isEmpty() ? "it" : path.substring(0, path.length() - 1))
              + " must be a mapping of keys to values");
    }
  }

  boolean has(String key) {
    asked.add(key);
    return mapping.hasNonNull(key);
  }

  Collection<String> keys() {
    return mapping.propertyNames();
  }

  JsonNode value(String key) {
    asked.add(key);
    return mapping.path(key);
  }

  Fields mapping(String key) {
    var part = new Fields(path + key + ".", value(key));
    parts.add(part);
    return part;
  }

  List<JsonNode> list(String key) {
    require(!has(key) || mapping.path(key).isArray(), key, "be a list");
    return mapping.path(key).valueStream().toList();
  }

  /** Empty if it is absent. */
  String text(String key) {
    require(!has(key) || mapping.path(key).isValueNode(), key, "be a single value");
    return has(key) ? mapping.path(key).asString().strip() : "";
  }

  /** Volcano reads YAML 1.1, which has more words for true and false. */
  boolean flag(String key) {
    String word = text(key).toLowerCase(Locale.ROOT);
    require(word.matches("|true|yes|on|false|no|off"), key, "be true or false");
    return word.matches("true|yes|on");
  }

  int number(String key, int otherwise, int least, int most) {
    String digits = text(key);
    int number = digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : -1;
    require(
        digits.isEmpty() || (number >= least && number <= most),
        key,
        "be a whole number from %d to %d".formatted(least, most));
    return digits.isEmpty() ? otherwise : number;
  }

  /** As in Volcano, one that is not positive stands for the default. */
  Duration duration(String key, Duration otherwise) {
    Duration given = parsed(key, otherwise, Durations::parse, "a duration such as 30s or 10m");
    require(!given.isPositive() || given.toSeconds() >= 1, key, "be at least 1s");
    return given.isPositive() ? given : otherwise;
  }

  @Nullable Path absolutePath(String key) {
    require(!has(key) || text(key).matches("/\\P{Cntrl}*"), key, "be an absolute path");
    return has(key) ? Path.of(text(key)) : null;
  }

  <T> T parsed(String key, T otherwise, Function<String, T> parser, String expected) {
    String text = text(key);
    try {
      return text.isEmpty() ? otherwise : parser.apply(text);
    } catch (IllegalArgumentException _) {
      throw fault(key, "be " + expected);
    }
  }

  void require(boolean holds, String key, String duty) {
    if (!holds) {
      throw fault(key, duty);
    }
  }

  /** The paths of the keys, here and below, that nobody has asked for. */
  Stream<String> unread() {
    return Stream.concat(
        keys().stream().filter(key -> !asked.contains(key)).map(key -> path + key),
        parts.stream().flatMap(Fields::unread));
  }

  private IllegalArgumentException fault(String key, String duty) {
    return new IllegalArgumentException(path + key + " must " + duty);
  }
}
