package io.merapi.api.vgpu;

import java.util.List;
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
