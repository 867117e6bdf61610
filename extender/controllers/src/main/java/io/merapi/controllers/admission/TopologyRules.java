package io.merapi.controllers.admission;

import static java.util.Objects.requireNonNullElse;

import io.merapi.api.scheduling.NetworkTopology;
import org.jspecify.annotations.Nullable;

/** The rule for a {@code networkTopology}, wherever one stands. */
final class TopologyRules {
  private TopologyRules() {}

  /** {@code owner} is the path of what has the field. */
  static void check(String owner, @Nullable NetworkTopology topology, Findings findings) {
    if (topology != null
        && topology.highestTierAllowed() != null
        && !requireNonNullElse(topology.highestTierName(), "").isEmpty()) {
      findings.fault(
          owner + ".networkTopology",
          "must not specify 'highestTierAllowed' and 'highestTierName' in networkTopology simultaneously");
    }
  }
}
