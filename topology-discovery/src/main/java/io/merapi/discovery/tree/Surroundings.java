package io.merapi.discovery.tree;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cluster that a tree is for.
 *
 * @param nodes the names of its nodes, or null to take every host for one
 * @param previous the tree so far, whose names are kept
 * @param takenNames the names of HyperNodes that are not ours
 */
public record Surroundings(@Nullable Set<String> nodes, Tree previous, Set<String> takenNames) {
  public static final Surroundings NONE = new Surroundings(null, Tree.EMPTY, Set.of());
}
