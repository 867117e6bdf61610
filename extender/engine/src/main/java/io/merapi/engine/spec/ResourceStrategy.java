package io.merapi.engine.spec;

import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which resources to pack and which to spread.
 *
 * @param aims by resource name, or by a prefix and then {@code *}
 */
public record ResourceStrategy(Map<String, Aim> aims) {
  public static final ResourceStrategy NONE = new ResourceStrategy(Map.of());

  /** Whether the fullest node is best or the emptiest, and how much this resource counts. */
  public record Aim(boolean packs, int weight) {}

  /** That of the very name, or else of the longest prefix. */
  public @Nullable Aim aimFor(String resource) {
    if (aims.containsKey(resource)) {
      return aims.get(resource);
    }
    return aims.keySet().stream()
        .filter(key -> key.endsWith("*") && resource.regionMatches(0, key, 0, key.length() - 1))
        .max(Comparator.comparingInt(String::length))
        .map(aims::get)
        .orElse(null);
  }
}
