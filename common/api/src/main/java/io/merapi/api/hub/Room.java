package io.merapi.api.hub;

import io.merapi.api.schema.Absent;
import java.util.Map;

/**
 * A member's totals, in millicores and whole units. They rule jobs out, and never in.
 *
 * @param shared what is free or held by a hub's jobs, which is what its queues have to share
 */
public record Room(Map<String, Long> size, Map<String, Long> free, Map<String, Long> shared) {
  public static final Room NONE = new Room(Map.of(), Map.of(), Map.of());

  public Room {
    size = Absent.asEmpty(size);
    free = Absent.asEmpty(free);
    shared = Absent.asEmpty(shared);
  }
}
