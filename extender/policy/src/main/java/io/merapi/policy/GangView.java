package io.merapi.policy;

import java.time.Instant;
import java.util.Map;

/** A PodGroup. */
public interface GangView {
  String namespace();

  String name();

  Map<String, String> labels();

  Instant createdAt();

  String queue();

  /** The value of its priority class. */
  int priority();

  int minMember();

  Map<String, Long> minResources();
}
