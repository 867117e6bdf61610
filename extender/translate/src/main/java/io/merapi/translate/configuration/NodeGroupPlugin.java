package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy.Feature;

/** Reads {@code nodegroup}. A queue's own affinity and limits hold without it. */
final class NodeGroupPlugin {
  private NodeGroupPlugin() {}

  static void read(Reading reading) {
    reading
        .takePlugin("nodegroup")
        .ifPresent(plugin -> {
          reading.set(Feature.NODE_GROUPS_EXCLUSIVE, true);
          reading.set(Feature.NODE_GROUPS_STRICT, plugin.arguments().takeIsOn("strict"));
          plugin.arguments().takeIfSetTo("enablePreferredOrder", true);
        });
  }
}
