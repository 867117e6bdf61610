package io.merapi.translate.configuration;

import io.merapi.api.Durations;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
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

  List<Field> keysBeyond(Collection<String> known) {
    Map<String, Field> entries = entries();
    entries.keySet().removeAll(known);
    return List.copyOf(entries.values());
  }

  boolean is(String word) {
    return scalar().equalsIgnoreCase(word);
  }

  boolean flag() {
    return asFlag().orElseThrow(() -> mustBe("true or false"));
  }

  /** Volcano reads YAML 1.1, which has more words for true and false. */
  Optional<Boolean> asFlag() {
    return switch (scalar().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "y", "on" -> Optional.of(true);
      case "false", "no", "n", "off" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  int weight() {
    return wholeNumber(0, 999_999);
  }

  int wholeNumber(int least, int most) {
    if (scalar().matches("\\d{1,9}")) {
      int number = Integer.parseInt(scalar());
      if (number >= least && number <= most) {
        return number;
      }
    }
    throw mustBe("a whole number from %d to %d".formatted(least, most));
  }

  double number() {
    if (!scalar().matches("-?\\d{1,6}(\\.\\d+)?")) {
      throw mustBe("a number such as 1.5");
    }
    return Double.parseDouble(scalar());
  }

  double number(int least, int most) {
    if (number() < least || number() > most) {
      throw mustBe("a number from %d to %d".formatted(least, most));
    }
    return number();
  }

  /** As a fraction. */
  double percentage() {
    return number(0, 100) / 100;
  }

  /** Text, or a number or a flag as it was written. */
  String word() {
    return value instanceof Number || value instanceof Boolean ? scalar() : text();
  }

  /** Without any slash at its end. */
  URI url(String example) {
    try {
      URI url = new URI(text().replaceFirst("/+$", ""));
      if (url.getHost() != null
          && url.getPort() <= 65_535
          && url.getRawFragment() == null
          && ("http".equalsIgnoreCase(url.getScheme())
              || "https".equalsIgnoreCase(url.getScheme()))) {
        return url;
      }
    } catch (URISyntaxException _) {
      // Refused below.
    }
    throw mustBe("a URL such as " + example);
  }

  Duration durationOfAtLeast(Duration least) {
    if (duration().compareTo(least) < 0) {
      throw mustBe("at least %ds".formatted(least.toSeconds()));
    }
    return duration();
  }

  Duration duration() {
    try {
      return Durations.parse(scalar());
    } catch (IllegalArgumentException failure) {
      throw new InvalidConfigurationException(path + ": " + failure.getMessage());
    }
  }

  long millis() {
    if (duration().isNegative()) {
      throw mustBe("0s or more");
    }
    return duration().toMillis();
  }

  long positiveMillis() {
    long millis = duration().toMillis();
    if (millis <= 0) {
      throw mustBe("at least 1ms");
    }
    return millis;
  }

  private String scalar() {
    return value instanceof Map<?, ?> || value instanceof Collection<?>
        ? ""
        : String.valueOf(value).strip();
  }

  private Field child(String key, @Nullable Object entry) {
    return new Field(path.isEmpty() ? key : path + "." + key, entry);
  }

  InvalidConfigurationException mustBe(String kind) {
    String place = path.isEmpty() ? "the document" : path;
    return new InvalidConfigurationException(
        value == null ? place + " is missing" : place + " must be " + kind);
  }
}
