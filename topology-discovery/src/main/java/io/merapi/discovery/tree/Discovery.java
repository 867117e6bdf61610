package io.merapi.discovery.tree;

import java.util.List;

/** A tree, and what its operator should know of it. */
public record Discovery(Tree tree, List<String> warnings, Counts counts) {
  /**
   * The size of a result.
   *
   * @param hosts the nodes in the tree
   * @param unmatchedHosts the hosts that are no node, or of which it is unclear which
   * @param leafGroups the domains that have nodes as members
   */
  public record Counts(
      int hosts, int unmatchedHosts, int unnamedAdapters, int deadRailHosts, int leafGroups) {}
}
