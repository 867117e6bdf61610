package io.merapi.discovery.tree;

import io.merapi.discovery.graph.HostNames;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the hosts that have lost a rail. A dump does not show a cable that is down, so a host is
 * compared with its kin: those whose names differ from its own only in their numbers.
 */
final class Rails {
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private final Cables cables;
  private final Set<String> deadBefore;
  private final Map<String, LeafGroups.Group> groups = new HashMap<>();
  private final Map<String, List<String>> rails = new HashMap<>();
  private final Set<String> dead = new HashSet<>();

  /** A host that was found short before is not built so, however many have since become like it. */
  Rails(Cables cables, List<LeafGroups.Group> leafGroups, Set<String> deadBefore) {
    this.deadBefore = deadBefore;
    this.cables = cables;
    for (LeafGroups.Group group : leafGroups) {
      for (String host : group.hosts()) {
        groups.put(host, group);
        rails.put(
            host,
            cables.switchesOf(host).stream().filter(group.switches()::contains).sorted().toList());
      }
    }
    cables.hosts().stream()
        .collect(
            Collectors.groupingBy(
                host -> NUMBER.matcher(HostNames.shortName(host)).replaceAll("#")))
        .values()
        .forEach(this::compare);
  }

  Set<String> hostsWithDeadRail() {
    return dead;
  }

  /** Those of them that have a cable to a leaf on which few of their group are. */
  List<String> miscabledHosts() {
    return dead.stream()
        .filter(host -> cables.switchesOf(host).stream().anyMatch(id -> isForeign(id, host)))
        .toList();
  }

  private boolean isForeign(String switchId, String host) {
    Set<String> group = groupOf(host).hosts();
    return !railsOf(host).contains(switchId)
        && 2 * group.stream().filter(cables.hostsOn(switchId)::contains).count() <= group.size();
  }

  private void compare(List<String> kin) {
    if (kin.size() == 1) {
      // It may be another kind of machine than its neighbours, so it must be nearly like them.
      String host = kin.getFirst();
      int usual = usualRails(groupOf(host).hosts());
      if (count(host) < usual && (2 * count(host) > usual || isKnownToBeDamaged(host))) {
        dead.add(host);
      }
      return;
    }
    int usual = usualRails(kin);
    Map<List<String>, Long> cabledAlike =
        kin.stream().collect(Collectors.groupingBy(this::railsOf, Collectors.counting()));
    for (String host : kin) {
      boolean builtSo =
          2 * count(host) <= usual
              && cabledAlike.getOrDefault(railsOf(host), 0L) > 1
              && !isKnownToBeDamaged(host);
      if (count(host) < usual && !builtSo) {
        dead.add(host);
      }
    }
  }

  private boolean isKnownToBeDamaged(String host) {
    return cables.hasDownPort(host) || deadBefore.contains(host);
  }

  /** What a quarter of them reach: a dead leaf takes a rail from many at once. */
  private int usualRails(Collection<String> hosts) {
    int[] ascending = hosts.stream().mapToInt(this::count).sorted().toArray();
    return ascending[ascending.length - Math.ceilDiv(ascending.length, 4)];
  }

  private int count(String host) {
    return railsOf(host).size();
  }

  private List<String> railsOf(String host) {
    return rails.getOrDefault(host, List.of());
  }

  private LeafGroups.Group groupOf(String host) {
    return Objects.requireNonNull(groups.get(host));
  }
}
