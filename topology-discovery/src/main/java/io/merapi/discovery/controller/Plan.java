package io.merapi.discovery.controller;

import io.merapi.discovery.graph.Source;
import io.merapi.discovery.tree.Discovery;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the readings call for.
 *
 * @param writes in the order in which to make them
 * @param refusals why the reading of a source is not believed
 * @param renumberings which tiers the writes give other numbers
 * @param counts of the tree that the writes make, or null if the tree is left as it is
 */
record Plan(
    List<Write> writes,
    Map<Source, String> refusals,
    List<String> warnings,
    List<String> renumberings,
    Discovery.@Nullable Counts counts) {}
