package io.merapi.api.vgpu;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Splits the lists in Volcano's annotations, with errors that name the part at fault. */
final class Fields {
  private Fields() {}

  /** The parts that are not blank, trimmed: lists end with their separator. */
  static List<String> entries(String text, String separator) {
    return Stream.of(text.split(separator, -1))
        .map(String::strip)
        .filter(entry -> !entry.isEmpty())
        .toList();
  }

  /** Later releases of Volcano have added fields, so more than {@code least} are no error. */
  static List<String> of(String entry, int least) {
    List<String> fields = Stream.of(entry.split(",", -1)).map(String::strip).toList();
    if (fields.size() < least || fields.getFirst().isEmpty()) {
      throw new IllegalArgumentException(
          quote(entry) + " is not a UUID and " + (least - 1) + " more fields, with commas");
    }
    return fields;
  }

  /** A line for each entry, in order: its key, a colon, a space and its words. */
  static String lines(Map<String, String> words) {
    return new TreeMap<>(words)
        .entrySet().stream()
            .map(line -> line.getKey() + ": " + line.getValue().replaceAll("\\s+", " "))
            .collect(Collectors.joining("\n"));
  }

  /** Reads {@link #lines}, and skips those of another form. */
  static Map<String, String> byFirstWord(String text) {
    Map<String, String> words = new TreeMap<>();
    for (String line : Fields.entries(text, "\n")) {
      int colon = line.indexOf(':');
      if (colon > 0) {
        words.put(line.substring(0, colon).strip(), line.substring(colon + 1).strip());
      }
    }
    return words;
  }

  static int count(String field, String what) {
    if (!field.matches("[0-9]{1,9}")) {
      throw new IllegalArgumentException(what + " is " + quote(field) + ", not a whole number");
    }
    return Integer.parseInt(field);
  }

  static String quote(String text) {
    return '"' + (text.length() <= 80 ? text : text.substring(0, 80) + "...") + '"';
  }
}
