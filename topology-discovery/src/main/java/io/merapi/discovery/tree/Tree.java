package io.merapi.discovery.tree;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Domains, of which none has two parents. There may be several roots.
 *
 * @param domains by tier, the lowest first, and then by name
 */
public record Tree(List<Domain> domains) {
  public static final Tree EMPTY = new Tree(List.of());

  public Tree {
    domains =
        domains.stream()
            .sorted(Comparator.comparingInt(Domain::tier).thenComparing(Domain::name))
            .toList();
  }

  /** What a source must have said to give this tree. It stands in while the source is silent. */
  public Fabric recall(Source source) {
    Map<String, Set<String>> under = nodesUnder();
    Map<String, List<Fabric.Place>> places = new HashMap<>();
    for (Domain domain : domains) {
      if (domain.source() == source) {
        Fabric.Place place = new Fabric.Place(domain.tierName(), domain.name());
        under
            .getOrDefault(domain.name(), Set.of())
            .forEach(node -> places.computeIfAbsent(node, _ -> new ArrayList<>()).add(place));
      }
    }
    Fabric.Builder fabric = new Fabric.Builder(source);
    places.forEach(fabric::place);
    return fabric.build();
  }

  Set<String> deadRails() {
    return domains.stream()
        .flatMap(domain -> domain.deadRails().stream())
        .collect(Collectors.toSet());
  }

  /** All the nodes under each domain, by its name. */
  public Map<String, Set<String>> nodesUnder() {
    Map<String, Set<String>> under = new HashMap<>();
    for (Domain domain : domains) {
      Set<String> nodes = new HashSet<>(domain.nodes());
      domain.children().forEach(child -> nodes.addAll(under.getOrDefault(child, Set.of())));
      under.put(domain.name(), nodes);
    }
    return under;
  }
}
