package io.merapi.engine.spec;

import org.jspecify.annotations.Nullable;

/**
 * A queue.
 *
 * @param capability the most that its pods may hold; a resource that is not listed has no limit
 * @param obstacle why it starts nothing, as words that follow its name, or null
 */
public record QueueSpec(String name, int weight, Resources capability, @Nullable String obstacle) {
  public static final String ROOT = "root";
}
