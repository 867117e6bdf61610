package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.Durations;
import io.merapi.api.Metadata;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads typed values from an object's annotations, and says why it passes one over. */
public record Marks(HasMetadata object, Consumer<String> ignored) {
  private static final int MAX_QUOTED_LENGTH = 64;

  /** An annotation may be far longer than an event. */
  public static String quote(String text) {
    return text.length() > MAX_QUOTED_LENGTH
        ? "\"%s...\"".formatted(text.substring(0, MAX_QUOTED_LENGTH))
        : "\"%s\"".formatted(text);
  }

  /** The constant that the annotation names, in lower case and with hyphens. */
  <T extends Enum<T>> Optional<T> choice(String name, Class<T> type) {
    List<T> constants = List.of(type.getEnumConstants());
    List<String> words =
        constants.stream()
            .map(each -> each.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    return Metadata.annotation(object, name)
        .flatMap(text -> {
          int index = words.indexOf(text.strip().toLowerCase(Locale.ROOT));
          return index >= 0
              ? Optional.of(constants.get(index))
              : passOver(name, text, "one of " + String.join(", ", words));
        });
  }

  /** A duration above zero, in milliseconds. */
  Optional<Long> duration(String name) {
    return Metadata.annotation(object, name)
        .flatMap(text ->
            millisOf(text)
                .filter(millis -> millis > 0)
                .or(() -> passOver(name, text, "a duration above 0, such as 90s or 1h30m")));
  }

  /**
   * True unless the annotation, or else the label, says otherwise. As in Volcano, the words are
   * Go's, and any other counts as false.
   */
  boolean permitsEviction(String name) {
    String text =
        Metadata.annotations(object)
            .getOrDefault(name, Metadata.labels(object).getOrDefault(name, "true"));
    if (isOneOf(text, "true", "t", "1")) {
      return true;
    }
    if (!isOneOf(text, "false", "f", "0")) {
      ignored.accept("%s counts as false: %s is not true or false".formatted(name, quote(text)));
    }
    return false;
  }

  static Optional<Long> millisOf(String text) {
    try {
      return Optional.of(Durations.parse(text.strip()).toMillis());
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private static boolean isOneOf(String text, String... words) {
    return Stream.of(words).anyMatch(text::equalsIgnoreCase);
  }

  private <T> Optional<T> passOver(String name, String text, String expected) {
    ignored.accept("%s is ignored: %s is not %s".formatted(name, quote(text), expected));
    return Optional.empty();
  }
}
