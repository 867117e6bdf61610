package io.merapi.discovery.controller;

import io.merapi.api.Metadata;
import io.merapi.api.Names;
import io.merapi.api.topology.HyperNode;
import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import io.merapi.discovery.graph.Warnings;
import io.merapi.discovery.tree.Discovery;
import io.merapi.discovery.tree.Domain;
import io.merapi.discovery.tree.HyperNodes;
import io.merapi.discovery.tree.Surroundings;
import io.merapi.discovery.tree.Tree;
import io.merapi.discovery.tree.TreeBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides what the HyperNodes should be. A source that has nothing to be believed is <em>held</em>:
 * its published domains stand in for it, so that the others can go on around them.
 */
final class Planner {
  private final Map<Source, Reading> readings;
  private final Set<String> nodes;
  private final List<HyperNode> managed = new ArrayList<>();
  private final Set<String> takenNames = new HashSet<>();
  private final Tree published;
  private final Set<Source> retired = EnumSet.noneOf(Source.class);
  private final Set<Source> held = EnumSet.noneOf(Source.class);
  private final Map<Source, String> refusals = new EnumMap<>(Source.class);

  /** There is a reading for each enabled source, in the order of the configuration. */
  Planner(Map<Source, Reading> readings, Set<String> nodes, List<HyperNode> hyperNodes) {
    this.readings = readings;
    this.nodes = nodes;
    for (HyperNode hyperNode : hyperNodes) {
      if (isManaged(hyperNode)) {
        managed.add(hyperNode);
      } else {
        takenNames.add(hyperNode.getMetadata().getName());
      }
    }
    published = HyperNodes.tree(managed);
    published.domains().forEach(domain -> retired.add(domain.source()));
    retired.removeAll(readings.keySet());
  }

  /** Unless the configuration is sound, a source that it lacks may be missing by mistake. */
  Plan plan(boolean configurationIsSound) {
    readings.forEach((source, reading) -> {
      if (reading.fabric() == null) {
        held.add(source);
      }
    });
    while (!held.containsAll(readings.keySet()) && !awaitsFirstAnswer()) {
      // What a retired source has left goes only when the others have made a whole tree.
      if (!held.isEmpty() || !configurationIsSound) {
        held.addAll(retired);
      }
      Discovery result =
          TreeBuilder.build(fabrics(), new Surroundings(nodes, published, takenNames));
      if (!holdsAnother(result.tree())) {
        return planFor(result);
      }
    }
    return new Plan(List.of(), refusals, List.of(), List.of(), null);
  }

  /** A tree made without a source that has yet to answer would be renumbered moments later. */
  private boolean awaitsFirstAnswer() {
    return readings.keySet().stream()
        .anyMatch(source ->
            Reading.NONE.equals(readings.get(source))
                && published.domains().stream().noneMatch(domain -> domain.source() == source));
  }

  /** Volcano's own, and so those of {@code render}, become ours when their source is enabled. */
  private boolean isManaged(HyperNode hyperNode) {
    return source(hyperNode)
        .filter(source -> readings.containsKey(source) || Write.isMarked(hyperNode))
        .isPresent();
  }

  private static Optional<Source> source(HyperNode hyperNode) {
    return Source.find(Metadata.labels(hyperNode).getOrDefault(HyperNodes.SOURCE_LABEL, ""));
  }

  private List<Fabric> fabrics() {
    return Stream.concat(readings.keySet().stream(), retired.stream().filter(held::contains))
        .map(this::fabricOf)
        .toList();
  }

  private Fabric fabricOf(Source source) {
    Fabric read = readings.getOrDefault(source, Reading.NONE).fabric();
    return read == null || held.contains(source) ? published.recall(source) : read;
  }

  private boolean holdsAnother(Tree result) {
    for (Source source : readings.keySet()) {
      Optional<String> refusal = held.contains(source) ? Optional.empty() : refusal(source, result);
      if (refusal.isPresent()) {
        held.add(source);
        refusals.put(source, refusal.get());
        return true;
      }
    }
    return false;
  }

  private Optional<String> refusal(Source source, Tree result) {
    Set<Source> predecessors = EnumSet.of(source);
    if (source.isCabled()) {
      retired.stream().filter(Source::isCabled).forEach(predecessors::add);
    }
    if (result.domains().isEmpty()) {
      return Warnings.about("none of its hosts is a node of the cluster", fabricOf(source).hosts());
    }
    List<HyperNode> own =
        managed.stream()
            .filter(each -> source(each).filter(predecessors::contains).isPresent())
            .toList();
    if (own.stream().anyMatch(Write::acceptsShrink)) {
      return Optional.empty();
    }
    return ShrinkGuard.check(
            source,
            ShrinkGuard.domains(published, predecessors::contains, nodes::contains),
            ShrinkGuard.domains(result, standIns(source)::contains, _ -> true))
        .map(how ->
            "%s. If that is true, run: kubectl annotate hypernode %s %s=true"
                .formatted(how, own.getFirst().getMetadata().getName(), Names.ACCEPT_SHRINK));
  }

  /**
   * The sources that may rightly have a source's nodes. A later source of cables is none: it gets
   * the nodes only because this one has lost them. But all may share what a retired one has left.
   */
  private Set<Source> standIns(Source source) {
    Set<Source> standIns = EnumSet.of(source);
    if (source.isCabled()) {
      boolean succeeds = retired.stream().anyMatch(Source::isCabled);
      readings.keySet().stream()
          .takeWhile(other -> succeeds || other != source)
          .filter(Source::isCabled)
          .forEach(standIns::add);
    }
    return standIns;
  }

  /** A tier is known by its name, or where the CRD drops that, by the names of its domains. */
  private List<String> renumberings(Tree result) {
    Map<String, Set<Integer>> tiers = new HashMap<>();
    for (Domain domain : result.domains()) {
      for (String name : List.of(domain.name(), domain.tierName())) {
        tiers.computeIfAbsent(name, _ -> new TreeSet<>()).add(domain.tier());
      }
    }
    Set<String> moves = new TreeSet<>();
    for (Domain old : published.domains()) {
      String name = old.tierName().isEmpty() ? old.name() : old.tierName();
      Set<Integer> now = tiers.getOrDefault(name, Set.of(old.tier()));
      if (!now.contains(old.tier())) {
        moves.add("%s from %d to %d".formatted(name, old.tier(), Collections.min(now)));
      }
    }
    return Warnings.about(
            "highestTierAllowed changes its meaning, also for running jobs, since tiers get other numbers",
            moves)
        .stream()
        .toList();
  }

  private Plan planFor(Discovery result) {
    if (!keepsHeldDomains(result.tree())) {
      String warning =
          "The tree is left as it is, since a change would move the domains of "
              + held.stream().map(Source::id).collect(Collectors.joining(" and "))
              + ", of which there is no good result";
      return new Plan(List.of(), refusals, List.of(warning), List.of(), null);
    }
    return new Plan(
        Write.between(managed, HyperNodes.of(result.tree())),
        refusals,
        result.warnings(),
        renumberings(result.tree()),
        result.counts());
  }

  private boolean keepsHeldDomains(Tree result) {
    Map<String, Integer> tiers =
        result.domains().stream().collect(Collectors.toMap(Domain::name, Domain::tier));
    Map<String, Set<String>> under = published.nodesUnder();
    return published.domains().stream()
        .filter(domain -> held.contains(domain.source()))
        .filter(domain -> !Collections.disjoint(nodes, under.getOrDefault(domain.name(), Set.of())))
        .allMatch(domain -> tiers.getOrDefault(domain.name(), -1) == domain.tier());
  }
}
