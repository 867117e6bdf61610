package io.merapi.translate.configuration;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The entries of a mapping. Readers take those that they honour, and the rest are reported. */
final class Settings {
  private final Map<String, Field> left;

  Settings(Field mapping) {
    left = mapping.entries();
  }

  /** A key of a mapping within it is the same as one with a dot. Volcano's guide has both. */
  static Settings flattened(Field mapping) {
    Settings settings = new Settings(mapping);
    mapping
        .entries()
        .forEach((key, entry) -> {
          if (entry.value() instanceof Map<?, ?>) {
            settings.left.remove(key);
            entry.entries().forEach((inner, value) -> settings.left.put(key + "." + inner, value));
          }
        });
    return settings;
  }

  Optional<Field> take(String key) {
    return Optional.ofNullable(left.remove(key));
  }

  /** Takes a switch, which as in Volcano is on unless it is set to false. */
  boolean takeIsOn(String key) {
    return take(key).map(Field::flag).orElse(true);
  }

  /** Takes a switch only if it asks for what is done anyway. */
  void takeIfSetTo(String key, boolean fixed) {
    if (peek(key).filter(setting -> setting.flag() == fixed).isPresent()) {
      left.remove(key);
    }
  }

  Optional<Field> peek(String key) {
    return Optional.ofNullable(left.get(key));
  }

  /** The keys that have not been taken, in the order of the file. */
  List<String> left() {
    return List.copyOf(left.keySet());
  }
}
