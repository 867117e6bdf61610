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
