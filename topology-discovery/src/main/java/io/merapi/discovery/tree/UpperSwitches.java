package io.merapi.discovery.tree;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Finds the spines and cores that have hosts on them, such as the subnet manager's. Taken for
 * leaves, they would make all that they join look one tier closer than it is.
 */
final class UpperSwitches {
  private UpperSwitches() {}

  static Set<String> withHosts(Cables cables) {
    ToIntFunction<String> hosts = id -> cables.hostsOn(id).size();
    List<String> fullestFirst =
        cables.switchesWithHosts().stream()
            .sorted(Comparator.comparingInt(hosts).reversed())
            .toList();
    int usual = usualHosts(fullestFirst.stream().mapToInt(hosts).toArray());
    Set<String> upper = new HashSet<>();
    Set<String> leaves = new HashSet<>();
    Components pods = new Components();
    Set<String> spines = new HashSet<>();
    for (String id : fullestFirst) {
      Set<String> peers = cables.peersOf(id);
      boolean sparse = 2 * hosts.applyAsInt(id) <= usual;
      long fullerLeaves =
          peers.stream()
              .filter(
                  peer -> leaves.contains(peer) && hosts.applyAsInt(peer) > hosts.applyAsInt(id))
              .count();
      long podsJoined = peers.stream().filter(spines::contains).map(pods::of).distinct().count();
      if (fullerLeaves > 1 || (sparse && podsJoined > 1)) {
        upper.add(id);
      } else {
        leaves.add(id);
        if (!sparse) {
          spines.addAll(peers);
          peers.forEach(peer -> pods.join(id, peer));
        }
      }
    }
    return upper;
  }

  /** How many hosts are on the switch of the median cable. */
  private static int usualHosts(int[] descending) {
    int left = IntStream.of(descending).sum() / 2;
    for (int hosts : descending) {
      left -= hosts;
      if (left <= 0) {
        return hosts;
      }
    }
    return 0;
  }
}
