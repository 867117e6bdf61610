package io.merapi.colocation.config;

import java.util.Locale;
import java.util.Optional;

/** Reads true and false in the words that Go has for them. */
public final class Flags {
  private Flags() {}

  public static Optional<Boolean> parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "1" -> Optional.of(true);
      case "false", "f", "0" -> Optional.of(false);
      default -> Optional.empty();
    };
  }
}
