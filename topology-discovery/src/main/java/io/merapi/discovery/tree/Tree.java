package io.merapi.discovery.tree;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
