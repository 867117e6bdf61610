package io.merapi.translate;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;

/** Reads an object's age. */
final class Timestamps {
  private Timestamps() {}

  /** In milliseconds; zero for an object that no API server has stored. */
  static long createdAt(HasMetadata object) {
    String timestamp = object.getMetadata().getCreationTimestamp();
    return timestamp == null ? 0 : Instant.parse(timestamp).toEpochMilli();
  }
}
