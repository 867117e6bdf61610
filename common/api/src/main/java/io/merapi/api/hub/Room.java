package io.merapi.api.hub;

import io.merapi.api.schema.Absent;
import java.util.Map;

/** A member's totals, in millicores and whole units. They rule jobs out, and never in. */
public record Room(Map<String, Long> size, Map<String, Long> free) {
  public static final Room NONE = new Room(Map.of(), Map.of());

  public Room {
    size = Absent.asEmpty(size);
    free = Absent.asEmpty(free);
  }
}
