package io.merapi.discovery.tree;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.HostNames;
import io.merapi.discovery.graph.Warnings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds the one tree of all sources. The same input always gives the same tree. */
public final class TreeBuilder {
  private final Surroundings surroundings;
  private final Cables cables = new Cables();

  private final List<String> warnings = new ArrayList<>();
  private List<Layer> nvLink = List.of();
  private List<Layer> labels = List.of();
  private List<Layer> recalled = List.of();
  private int unmatchedHosts;
  private int unnamedAdapters;

  private TreeBuilder(Surroundings surroundings) {
    this.surroundings = surroundings;
  }

  /** Where two sources have cables of one host, the earlier counts. */
  public static Discovery build(List<Fabric> fabrics, Surroundings surroundings) {
    Set<String> nodes = surroundings.nodes();
    if (nodes == null) {
      nodes =
          HostMatcher.supposedNodes(
              fabrics.stream()
                  .flatMap(fabric -> fabric.hosts().stream())
                  .collect(Collectors.toSet()));
    }
    TreeBuilder builder = new TreeBuilder(surroundings);
    for (Fabric fabric : fabrics) {
      builder.add(fabric, new HostMatcher(fabric.hosts(), nodes));
    }
    return builder.build();
  }

  private void add(Fabric fabric, HostMatcher matcher) {
    List<String> notes = new ArrayList<>(fabric.warnings());
    if (fabric.unnamedAdapters() > 0) {
      notes.add(
          "unnamed adapters, which do not say what host they are in, are left out: "
              + fabric.unnamedAdapters());
    }
    if (fabric.hosts().stream().map(HostNames::shortName).anyMatch("localhost"::equals)) {
      notes.add(
          "adapters give their host as localhost: they were described before it had its name");
    }
    notes.addAll(matcher.warnings());
    notes.forEach(note -> warnings.add(fabric.source().id() + ": " + note));
    unnamedAdapters += fabric.unnamedAdapters();
    unmatchedHosts += matcher.strangers();

    cables.add(fabric, matcher::name);
    List<Layer> declared = Layer.of(fabric, matcher::name);
    switch (fabric.source()) {
      case LABEL -> labels = Layer.interleave(labels, declared, surroundings.previous());
      // It keeps tier 1 while it is empty, or the first domain would renumber all the others.
      case NVLINK ->
          nvLink =
              Layer.overlay(nvLink, declared.isEmpty() ? List.of(new Layer(Map.of())) : declared);
      default -> recalled = Layer.overlay(recalled, declared);
    }
  }

  private Discovery build() {
    Set<String> upper = UpperSwitches.withHosts(cables);
    List<LeafGroups.Group> groups = LeafGroups.of(cables, upper);
    Rails rails = new Rails(cables, groups, surroundings.previous().deadRails());
    List<Layer> layers = new ArrayList<>(nvLink);
    List<Layer> switches = Layer.overlay(SwitchTiers.of(cables, groups, upper), recalled);
    layers.addAll(Layer.interleave(switches, labels, surroundings.previous()));
    List<Draft> drafts = Nesting.of(layers);
    Tree tree = tree(drafts, deadRails(rails));

    Set<String> deadRails = tree.deadRails();
    warn("hosts with a dead rail", deadRails);
    warn(
        "hosts with a cable to another leaf group",
        rails.miscabledHosts().stream().filter(HostMatcher::isNode).toList());
    warn("domains that lie across two higher ones are split", Nesting.splitAreas(drafts));
    int[] sizes =
        drafts.stream().mapToInt(draft -> draft.ownNodes.size()).filter(size -> size > 0).toArray();
    return new Discovery(
        tree,
        List.copyOf(warnings),
        new Discovery.Counts(
            IntStream.of(sizes).sum(),
            unmatchedHosts,
            unnamedAdapters,
            deadRails.size(),
            sizes.length));
  }

  /** Of a host whose source is silent, the last word stands. */
  private Set<String> deadRails(Rails rails) {
    Set<String> hosts = new HashSet<>(rails.hostsWithDeadRail());
    Set<String> silent = recalled.isEmpty() ? Set.of() : recalled.getFirst().areas().keySet();
    surroundings.previous().deadRails().stream()
        .filter(host -> silent.contains(host) && !cables.hosts().contains(host))
        .forEach(hosts::add);
    return hosts;
  }

  private Tree tree(List<Draft> drafts, Set<String> deadRails) {
    Map<Draft, String> names = Naming.of(drafts, surroundings);
    Function<Draft, String> name = draft -> Objects.requireNonNull(names.get(draft));
    return new Tree(
        drafts.stream()
            .map(draft ->
                new Domain(
                    name.apply(draft),
                    draft.tier,
                    draft.area.tierName(),
                    draft.area.source(),
                    List.copyOf(draft.ownNodes),
                    draft.children.stream().map(name).sorted().toList(),
                    draft.ownNodes.stream().filter(deadRails::contains).toList()))
            .toList());
  }

  private void warn(String warning, Collection<String> subjects) {
    Warnings.about(warning, subjects).ifPresent(warnings::add);
  }
}
