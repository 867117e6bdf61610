package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/**
 * A GPU that containers share.
 *
 * @param shares how many containers it serves at most
 * @param healthy whether it takes new ones
 * @param fault what it has suffered, in words, or null. It can be unhealthy for other causes too
 */
public record CardSpec(
    String uuid, String model, int shares, long memory, boolean healthy, @Nullable String fault) {}
