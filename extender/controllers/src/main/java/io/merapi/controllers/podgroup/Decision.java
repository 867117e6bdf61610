package io.merapi.controllers.podgroup;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.api.scheduling.PodGroup;
import org.jspecify.annotations.Nullable;

/** What to do about one automatic group. */
sealed interface Decision {
  /** Nothing, at least until some watch brings news. */
  record Leave() implements Decision {}

  record Remove(PodGroup group) implements Decision {}

  /**
   * Creates the group, or brings the existing one into line.
   *
   * @param subject the user's own object, which is warned as well as the group
   */
  record Ensure(PodGroup group, HasMetadata subject, @Nullable Warning warning)
      implements Decision {}

  /** A fault in the user's settings. The message is also the group's waiting hint. */
  record Warning(String reason, String message) {}
}
