package io.merapi.discovery.tree;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Cables for a test. Switches go by their names. */
final class Network {
  private final List<Fabric.Link> links = new ArrayList<>();
  private final List<List<String>> trunks = new ArrayList<>();
  private final List<String> downPorts = new ArrayList<>();

  /**
   * Two pods of two groups. Group {@code a} has the hosts gpu-10 to gpu-13, and leaves a1 to a4.
   */
  static Network fatTree() {
    return new Network()
        .hosts("gpu-10 gpu-11 gpu-12 gpu-13", "a1 a2 a3 a4")
        .hosts("gpu-20 gpu-21 gpu-22 gpu-23", "b1 b2 b3 b4")
        .hosts("gpu-30 gpu-31 gpu-32 gpu-33", "c1 c2 c3 c4")
        .hosts("gpu-40 gpu-41 gpu-42 gpu-43", "d1 d2 d3 d4")
        .trunks("a1 a2 a3 a4 b1 b2 b3 b4", "s1 s2")
        .trunks("c1 c2 c3 c4 d1 d2 d3 d4", "t1 t2")
        .trunks("s1 s2 t1 t2", "x1 x2");
  }

  Network hosts(String hosts, String switches) {
    words(hosts)
        .forEach(host -> words(switches).forEach(id -> links.add(new Fabric.Link(host, id))));
    return this;
  }

  Network trunks(String lower, String upper) {
    words(lower).forEach(one -> words(upper).forEach(other -> trunks.add(List.of(one, other))));
    return this;
  }

  Network unplug(String devices, String switchId) {
    for (String device : words(devices)) {
      links.remove(new Fabric.Link(device, switchId));
      trunks.remove(List.of(device, switchId));
    }
    return this;
  }

  Network without(String device) {
    links.removeIf(link -> link.host().equals(device) || link.switchId().equals(device));
    trunks.removeIf(trunk -> trunk.contains(device));
    return this;
  }

  Network downPorts(String hosts) {
    downPorts.addAll(words(hosts));
    return this;
  }

  Fabric fabric(Source source) {
    Fabric.Builder fabric = new Fabric.Builder(source);
    links.forEach(link -> fabric.link(link.host(), link.switchId()));
    trunks.forEach(trunk -> fabric.trunk(trunk.getFirst(), trunk.getLast()));
    downPorts.forEach(fabric::downPort);
    return fabric.build();
  }

  Discovery discover() {
    return discover(Surroundings.NONE);
  }

  Discovery discover(Surroundings surroundings) {
    return TreeBuilder.build(List.of(fabric(Source.UFM)), surroundings);
  }

  /** A line for each domain: its tier, its name and its members. */
  static List<String> lines(Discovery discovery) {
    return discovery.tree().domains().stream()
        .map(domain ->
            "%d %s: %s"
                .formatted(
                    domain.tier(),
                    domain.name(),
                    Stream.concat(domain.children().stream(), domain.nodes().stream())
                        .collect(Collectors.joining(" "))))
        .toList();
  }

  static List<String> names(Discovery discovery) {
    return discovery.tree().domains().stream().map(Domain::name).toList();
  }

  static List<String> deadRails(Discovery discovery) {
    return discovery.tree().domains().stream()
        .flatMap(domain -> domain.deadRails().stream())
        .toList();
  }

  static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
