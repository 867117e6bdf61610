package io.merapi.discovery.tree;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The cables of all sources as one graph. A host's own come from the first source that has any. */
final class Cables {
  private final Map<String, String> switchNames = new HashMap<>();
  private final Map<String, Source> sources = new HashMap<>();
  private final Map<String, List<String>> switchesOfHosts = new TreeMap<>();
  private final Map<String, Set<String>> hostsOfSwitches = new TreeMap<>();
  private final Map<String, Set<String>> peers = new HashMap<>();
  private final Set<String> hostsWithDownPorts = new HashSet<>();
  private final Set<String> spokenFor = new HashSet<>();

  void add(Fabric fabric, UnaryOperator<String> rename) {
    fabric
        .switches()
        .forEach((id, name) -> {
          switchNames.putIfAbsent(id, name);
          sources.putIfAbsent(id, fabric.source());
        });
    for (Fabric.Link link : fabric.links()) {
      String host = rename.apply(link.host());
      if (!spokenFor.contains(host)) {
        switchesOfHosts.computeIfAbsent(host, _ -> new ArrayList<>()).add(link.switchId());
        hostsOfSwitches.computeIfAbsent(link.switchId(), _ -> new HashSet<>()).add(host);
      }
    }
    for (Fabric.Trunk trunk : fabric.trunks()) {
      peers.computeIfAbsent(trunk.first(), _ -> new HashSet<>()).add(trunk.second());
      peers.computeIfAbsent(trunk.second(), _ -> new HashSet<>()).add(trunk.first());
    }
    fabric.hostsWithDownPorts().stream().map(rename).forEach(hostsWithDownPorts::add);
    // Also of a source that is only recalled, or a later one would take its hosts meanwhile.
    if (fabric.source().isCabled()) {
      fabric.hosts().stream().map(rename).forEach(spokenFor::add);
    }
  }

  Set<String> hosts() {
    return switchesOfHosts.keySet();
  }

  Set<String> switchesWithHosts() {
    return hostsOfSwitches.keySet();
  }

  /** A switch comes once for each cable. */
  List<String> switchesOf(String host) {
    return switchesOfHosts.getOrDefault(host, List.of());
  }

  Set<String> hostsOn(String switchId) {
    return hostsOfSwitches.getOrDefault(switchId, Set.of());
  }

  Set<String> peersOf(String switchId) {
    return peers.getOrDefault(switchId, Set.of());
  }

  boolean hasDownPort(String host) {
    return hostsWithDownPorts.contains(host);
  }

  /** The domain that is called after the first of these switches, by name. */
  Area area(String tierName, Collection<String> switches) {
    String first =
        Collections.min(
            switches, Comparator.comparing(this::nameOf).thenComparing(Comparator.naturalOrder()));
    return new Area(
        first,
        tierName + "-" + nameOf(first),
        tierName,
        Objects.requireNonNull(sources.get(first)));
  }

  private String nameOf(String switchId) {
    return switchNames.getOrDefault(switchId, switchId);
  }
}
