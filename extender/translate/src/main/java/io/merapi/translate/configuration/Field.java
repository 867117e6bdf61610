package io.merapi.translate.configuration;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A value in a YAML document, which knows its path so that a wrong type can be named. */
record Field(String path, @Nullable Object value) {
  static Field parse(byte[] yaml) {
    List<Object> documents = new ArrayList<>();
    try {
      new Load(LoadSettings.builder().setSchema(new CoreSchema()).build())
          .loadAllFromInputStream(new ByteArrayInputStream(yaml))
          .forEach(document -> Optional.ofNullable(document).ifPresent(documents::add));
    } catch (MarkedYamlEngineException failure) {
      String place =
          failure
              .getProblemMark()
              .map(mark -> "line %d: ".formatted(mark.getLine() + 1))
              .orElse("");
      throw new InvalidConfigurationException(place + failure.getProblem());
    } catch (YamlEngineException failure) {
      throw new InvalidConfigurationException(
          "it is not YAML in UTF-8 or UTF-16: " + failure.getMessage());
    } catch (StackOverflowError _) {
      throw new InvalidConfigurationException("it is nested too deeply");
    }
    if (documents.size() != 1) {
      throw new InvalidConfigurationException(
          documents.isEmpty() ? "it is empty" : "it holds more than one YAML document");
    }
    return new Field("", documents.getFirst());
  }

  boolean isAbsent() {
    return value == null;
  }

  Field get(String key) {
    return entries().getOrDefault(key, child(key, null));
  }

  /** A key with no value counts as absent, as it does in Volcano. */
  Map<String, Field> entries() {
    Map<String, Field> entries = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach(
          (key, entry) -> entries.put(String.valueOf(key), child(String.valueOf(key), entry)));
      entries.values().removeIf(Field::isAbsent);
    } else if (value != null) {
      throw mustBe("a mapping");
    }
    return entries;
  }

  List<Field> items() {
    if (value instanceof List<?> list) {
      return IntStream.range(0, list.size())
          .mapToObj(index -> new Field(path + "[" + index + "]", list.get(index)))
          .toList();
    } else if (value != null) {
      throw mustBe("a list");
    }
    return List.of();
  }

  String text() {
    if (value instanceof String text) {
      return text.strip();
    }
    throw mustBe("text");
  }

  /** Names with commas between them, or a list of names. */
  List<String> names() {
    Stream<String> names =
        value instanceof List<?>
            ? items().stream().map(Field::text)
            : Stream.of(text().split(",", -1));
    return names.map(String::strip).filter(name -> !name.isEmpty()).toList();
  }

  /** Volcano reads YAML 1.1, which has more words for true and false. */
  boolean flag() {
    return switch (scalar().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "y", "on" -> true;
      case "false", "no", "n", "off" -> false;
      default -> throw mustBe("true or false");
    };
  }

  int weight() {
    if (!scalar().matches("\\d{1,6}")) {
      throw mustBe("a whole number from 0 to 999999");
    }
    return Integer.parseInt(scalar());
  }

  private String scalar() {
    return value instanceof Map<?, ?> || value instanceof Collection<?>
        ? ""
        : String.valueOf(value).strip();
  }

  private Field child(String key, @Nullable Object entry) {
    return new Field(path.isEmpty() ? key : path + "." + key, entry);
  }

  private InvalidConfigurationException mustBe(String kind) {
    String place = path.isEmpty() ? "the document" : path;
    return new InvalidConfigurationException(
        value == null ? place + " is missing" : place + " must be " + kind);
  }
}
