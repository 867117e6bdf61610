package io.merapi.discovery.controller;

import io.merapi.discovery.graph.Source;
import io.merapi.discovery.graph.Warnings;
import io.merapi.discovery.tree.Tree;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Tells a result that has lost too much to be believed. It compares with what is published, so it
 * needs no memory, and counts only nodes that exist, so a cluster may shrink as it likes.
 */
final class ShrinkGuard {
  private static final int LEAST_LOSS = 2;

  private ShrinkGuard() {}

  /**
   * How it has shrunk, if sharply.
   *
   * @param before the nodes under each domain that the source has so far
   * @param after those under each domain that it has now, or another source has in its stead
   */
  static Optional<String> check(Source source, List<Set<String>> before, List<Set<String>> after) {
    Set<String> lost = union(before);
    int placed = lost.size();
    lost.removeAll(union(after));
    if (isSharp(lost.size(), placed)) {
      return Warnings.about("of its %d nodes it no longer places these".formatted(placed), lost);
    }
    // A sweep that has missed the upper switches keeps every host, but in pieces.
    boolean hadUpperTiers = before.stream().mapToInt(Set::size).sum() > placed;
    if (source.isCabled()
        && hadUpperTiers
        && isSharp(widest(before) - widest(after), widest(before))) {
      return Optional.of(
          "its widest domain has %d nodes, and had %d".formatted(widest(after), widest(before)));
    }
    return Optional.empty();
  }

  /** The nodes that count under each domain of these sources. */
  static List<Set<String>> domains(Tree tree, Predicate<Source> sources, Predicate<String> counts) {
    Map<String, Set<String>> under = tree.nodesUnder();
    return tree.domains().stream()
        .filter(domain -> sources.test(domain.source()))
        .map(domain ->
            under.getOrDefault(domain.name(), Set.of()).stream()
                .filter(counts)
                .collect(Collectors.toSet()))
        .toList();
  }

  private static boolean isSharp(int loss, int whole) {
    return loss >= LEAST_LOSS && loss > whole / 4.0;
  }

  private static Set<String> union(List<Set<String>> domains) {
    return domains.stream().flatMap(Set::stream).collect(Collectors.toCollection(HashSet::new));
  }

  private static int widest(List<Set<String>> domains) {
    return domains.stream().mapToInt(Set::size).max().orElse(0);
  }
}
