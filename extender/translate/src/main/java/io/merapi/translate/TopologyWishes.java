package io.merapi.translate;

import io.merapi.api.scheduling.NetworkTopology;
import io.merapi.engine.spec.TopologyWish;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a {@code networkTopology}. */
final class TopologyWishes {
  private TopologyWishes() {}

  static @Nullable TopologyWish read(
      @Nullable NetworkTopology topology, String path, Consumer<String> ignored) {
    if (topology == null) {
      return null;
    }
    boolean hard = topology.mode() == NetworkTopology.Mode.HARD;
    Long tier = topology.highestTierAllowed();
    String tierName = Objects.requireNonNullElse(topology.highestTierName(), "");
    if (!hard && (tier != null || !tierName.isEmpty())) {
      ignored.accept("the highest tier of %s is ignored, as its mode is soft".formatted(path));
    } else if (tier != null && !tierName.isEmpty()) {
      ignored.accept(path + ".highestTierName is ignored, as highestTierAllowed is given");
    }
    return new TopologyWish(
        hard,
        tier == null ? null : DomainFeed.clampTier(tier),
        tierName.isEmpty() ? null : tierName);
  }
}
