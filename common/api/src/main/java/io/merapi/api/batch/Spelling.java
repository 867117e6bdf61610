package io.merapi.api.batch;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class Spelling {
  private Spelling() {}

  static String upperCamelCase(Enum<?> constant) {
    return Stream.of(constant.name().split("_"))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }
}
