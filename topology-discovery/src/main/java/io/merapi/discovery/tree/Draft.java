package io.merapi.discovery.tree;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A domain that has its place in the tree, but no name yet. */
final class Draft {
  final int tier;
  final Area area;
  final @Nullable Draft parent;
  final List<Draft> children = new ArrayList<>();
  final SortedSet<String> ownNodes = new TreeSet<>();
  final Set<String> allNodes = new HashSet<>();

  Draft(int tier, Area area, @Nullable Draft parent) {
    this.tier = tier;
    this.area = area;
    this.parent = parent;
  }

  /** What tells it from every other, in any run. */
  String path() {
    return area.tierName() + "=" + area.key() + (parent == null ? "" : "/" + parent.path());
  }
}
