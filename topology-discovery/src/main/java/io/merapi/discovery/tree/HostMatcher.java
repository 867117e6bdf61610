package io.merapi.discovery.tree;

import static io.merapi.discovery.graph.HostNames.fullName;
import static io.merapi.discovery.graph.HostNames.shortName;

import io.merapi.api.schema.ObjectName;
import io.merapi.discovery.graph.Warnings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the node that each host is. A host that is no node keeps a name that no node has. */
final class HostMatcher {
  /** No node's name has this in it. */
  private static final String STRANGER = "?";

  private final Map<String, String> names = new HashMap<>();
  private final Set<String> unmatched = new HashSet<>();
  private final Set<String> ambiguous = new HashSet<>();

  /** The hosts are those of one source: another may spell them in another way. */
  HostMatcher(Set<String> hosts, Set<String> nodes) {
    Map<String, Set<String>> nodesByShortName = byShortName(nodes);
    Map<String, Set<String>> hostsByShortName = byShortName(hosts);
    for (String host : hosts) {
      String full = fullName(host);
      Set<String> candidates = nodesByShortName.getOrDefault(shortName(host), Set.of());
      long domains =
          hostsByShortName.getOrDefault(shortName(host), Set.of()).stream()
              .filter(HostMatcher::hasDomain)
              .count();
      if (nodes.contains(full)) {
        names.put(host, full);
      } else if (candidates.size() == 1 && domains <= 1) {
        names.put(host, candidates.iterator().next());
      } else {
        names.put(host, full + STRANGER);
        if (candidates.isEmpty()) {
          unmatched.add(host);
        } else {
          ambiguous.add("%s (%s)".formatted(host, String.join(" or ", candidates)));
        }
      }
    }
  }

  /** The nodes to suppose where there is no cluster: each host, in its fullest spelling. */
  static Set<String> supposedNodes(Set<String> hosts) {
    return byShortName(hosts).values().stream()
        .flatMap(spellings ->
            spellings.stream().filter(name -> spellings.size() == 1 || hasDomain(name)))
        .filter(name -> !name.isEmpty() && name.length() <= ObjectName.MAX_LENGTH)
        .collect(Collectors.toSet());
  }

  static boolean isNode(String name) {
    return !name.endsWith(STRANGER);
  }

  String name(String host) {
    return names.getOrDefault(host, fullName(host));
  }

  int strangers() {
    return unmatched.size() + ambiguous.size();
  }

  List<String> warnings() {
    return Stream.of(
            Warnings.about("hosts that match no node are left out", unmatched),
            Warnings.about("hosts whose match with a node is ambiguous are left out", ambiguous))
        .flatMap(Optional::stream)
        .toList();
  }

  private static boolean hasDomain(String fullName) {
    return !fullName.equals(shortName(fullName));
  }

  private static Map<String, Set<String>> byShortName(Set<String> names) {
    Map<String, Set<String>> groups = new HashMap<>();
    names.forEach(
        name -> groups.computeIfAbsent(shortName(name), _ -> new TreeSet<>()).add(fullName(name)));
    return groups;
  }
}
