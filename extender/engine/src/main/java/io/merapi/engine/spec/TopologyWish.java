package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/** How close together a gang wants to be. With neither tier field, no tier is too high. */
public record TopologyWish(
    boolean hard, @Nullable Integer highestTier, @Nullable String highestTierName) {}
