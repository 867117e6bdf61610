package io.merapi.engine.benchmark;

import io.merapi.engine.protocol.Event;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.world.Shorthand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Hosts of eight GPUs under three tiers of switches.
 *
 * @param paths each host's domains, from tier 1 up
 */
record HostTree(Map<String, List<String>> paths) {
  static final int TIERS = 3;

  /** Reads rows of a host and its core, aggregation and access switches, under a heading. */
  static HostTree read(Path file) throws IOException {
    Map<String, List<String>> paths = new TreeMap<>();
    for (String line : Files.readAllLines(file).stream().skip(1).toList()) {
      List<String> row = List.of(line.split(","));
      paths.put(
          row.getFirst(),
          IntStream.range(0, TIERS)
              .mapToObj(tier -> String.join("-", row.subList(1, 1 + TIERS - tier)))
              .toList());
    }
    return new HostTree(paths);
  }

  /** The same tree, with names that sort by leaf, as many sites give them. */
  HostTree namedByLeaf() {
    Map<String, List<String>> renamed = new TreeMap<>();
    paths.forEach((host, path) -> renamed.put(path.getFirst() + "-" + host, path));
    return new HostTree(renamed);
  }

  List<Event> nodes() {
    return paths.keySet().stream()
        .<Event>map(host -> new Event.PutNode(Shorthand.node(host, "cpu=128,gpu=8", "")))
        .toList();
  }

  List<Event> domains() {
    List<Event> events = new ArrayList<>();
    for (int tier = 1; tier <= TIERS; tier++) {
      for (Map.Entry<String, Set<String>> domain : hostsBy(tier, paths.keySet()).entrySet()) {
        Set<String> hosts = domain.getValue();
        events.add(
            new Event.PutDomain(
                new DomainSpec(
                    domain.getKey(),
                    0,
                    tier,
                    "",
                    tier == 1 ? hosts : Set.of(),
                    tier == 1 ? Set.of() : hostsBy(tier - 1, hosts).keySet(),
                    Set.of(),
                    List.of())));
      }
    }
    return events;
  }

  int tierOf(Set<String> hosts) {
    return IntStream.rangeClosed(1, TIERS)
        .filter(tier -> hostsBy(tier, hosts).size() == 1)
        .findFirst()
        .orElseThrow();
  }

  int leavesOf(Set<String> hosts) {
    return hostsBy(1, hosts).size();
  }

  /** The most hosts that a domain of this tier has. */
  int largestAt(int tier) {
    return hostsBy(tier, paths.keySet()).values().stream().mapToInt(Set::size).max().orElseThrow();
  }

  private Map<String, Set<String>> hostsBy(int tier, Set<String> hosts) {
    return hosts.stream()
        .collect(
            Collectors.groupingBy(
                host -> paths.get(host).get(tier - 1), TreeMap::new, Collectors.toSet()));
  }
}
