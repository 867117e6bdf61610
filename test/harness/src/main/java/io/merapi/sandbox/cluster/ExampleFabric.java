package io.merapi.sandbox.cluster;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The network of the {@link ExampleCluster}, as {@code ibnetdiscover} would print it. */
public final class ExampleFabric {
  private final Map<String, List<String>> peers = new LinkedHashMap<>();
  private final Set<String> hosts = new HashSet<>();

  private ExampleFabric() {}

  /** Each rack has a leaf switch, two racks share a spine, and a core joins the spines. */
  public static String dump() {
    var fabric = new ExampleFabric();
    for (int index = 0; index < ExampleCluster.RACKS.size(); index++) {
      String rack = ExampleCluster.RACKS.get(index);
      fabric.cable(rack, index < 2 ? "east" : "west");
      for (int slot = 0; slot < ExampleCluster.NODES_IN_A_RACK; slot++) {
        fabric.hosts.add(rack + "-" + slot);
        fabric.cable(rack, rack + "-" + slot);
      }
    }
    fabric.cable("east", "hall");
    fabric.cable("west", "hall");
    return fabric.peers.keySet().stream().map(fabric::record).collect(Collectors.joining("\n"));
  }

  private void cable(String one, String other) {
    peers.computeIfAbsent(one, _ -> new ArrayList<>()).add(other);
    peers.computeIfAbsent(other, _ -> new ArrayList<>()).add(one);
  }

  private String record(String device) {
    var text = new StringBuilder(hosts.contains(device) ? "Ca\t1" : "Switch\t40");
    text.append(" %s\t\t# %s\n".formatted(id(device), description(device)));
    for (String peer : peers.getOrDefault(device, List.of())) {
      text.append(
          "[%d]\t%s[%d]\t\t# %s 4xNDR\n"
              .formatted(port(device, peer), id(peer), port(peer, device), description(peer)));
    }
    return text.toString();
  }

  private int port(String device, String peer) {
    return peers.getOrDefault(device, List.of()).indexOf(peer) + 1;
  }

  private String id(String device) {
    int number = List.copyOf(peers.keySet()).indexOf(device) + 1;
    return "\"%s-%016x\"".formatted(hosts.contains(device) ? "H" : "S", number);
  }

  private String description(String device) {
    return (hosts.contains(device) ? "\"%s mlx5_0\"" : "\"MF0;%s:MQM9700/U1\"").formatted(device);
  }
}
