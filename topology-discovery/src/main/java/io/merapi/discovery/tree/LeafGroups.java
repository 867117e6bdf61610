package io.merapi.discovery.tree;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Sorts hosts into groups of leaves. Leaves are rails of one group if they share most of their
 * hosts. To join all that share any would let one wrong cable, or a storage or management switch,
 * make one group of the whole fabric.
 */
final class LeafGroups {
  /** Management and storage networks give a host one switch, or a pair. */
  private static final int MOST_SWITCHES_OF_A_SERVICE = 2;

  /** Leaves, and the hosts that belong to them. */
  record Group(Set<String> switches, Set<String> hosts) {}

  /** Leaves, and all hosts with a cable to any. It is compared by identity. */
  private static final class Bundle {
    final Set<String> switches = new TreeSet<>();
    final Set<String> hosts = new HashSet<>();
    boolean servesSeveral;

    boolean holdsMostOf(Bundle other) {
      return 2 * other.hosts.stream().filter(hosts::contains).count() > other.hosts.size();
    }
  }

  private final Cables cables;
  private final Map<String, Bundle> bundlesOfSwitches = new TreeMap<>();

  private LeafGroups(Cables cables) {
    this.cables = cables;
  }

  /** A host that is only on upper switches is in a group with the others there. */
  static List<Group> of(Cables cables, Set<String> upper) {
    LeafGroups groups = new LeafGroups(cables);
    groups.bundleRails(upper);
    groups.absorbPartialRails(upper);
    Map<Bundle, Group> chosen = new LinkedHashMap<>();
    for (String host : cables.hosts()) {
      List<String> leaves =
          cables.switchesOf(host).stream().filter(id -> !upper.contains(id)).toList();
      Bundle home = groups.home(leaves.isEmpty() ? cables.switchesOf(host) : leaves);
      chosen
          .computeIfAbsent(home, _ -> new Group(home.switches, new TreeSet<>()))
          .hosts()
          .add(host);
    }
    return List.copyOf(chosen.values());
  }

  private void bundleRails(Set<String> upper) {
    Components rails = new Components();
    for (String id : cables.switchesWithHosts()) {
      Map<String, Integer> shared = new HashMap<>();
      cables
          .hostsOn(id)
          .forEach(host ->
              Set.copyOf(cables.switchesOf(host))
                  .forEach(other -> shared.merge(other, 1, Integer::sum)));
      shared.forEach((other, hosts) -> {
        if (!upper.contains(id)
            && !upper.contains(other)
            && 2 * hosts > Math.max(cables.hostsOn(id).size(), cables.hostsOn(other).size())) {
          rails.join(id, other);
        }
      });
    }
    Map<String, Bundle> bundles = new HashMap<>();
    cables
        .switchesWithHosts()
        .forEach(id -> add(bundles.computeIfAbsent(rails.of(id), _ -> new Bundle()), id));
  }

  /**
   * A bundle that holds just one other is that one's sound rails. One that is made up of several
   * serves them all, and is no host's home if it can have another.
   */
  private void absorbPartialRails(Set<String> upper) {
    for (Bundle bundle : new LinkedHashSet<>(bundlesOfSwitches.values())) {
      if (bundle.hosts.isEmpty() || upper.containsAll(bundle.switches)) {
        continue;
      }
      List<Bundle> within =
          bundle.hosts.stream()
              .flatMap(host -> cables.switchesOf(host).stream())
              .filter(id -> !upper.contains(id))
              .map(this::bundleOf)
              .distinct()
              .filter(
                  other -> other.hosts.size() < bundle.hosts.size() && bundle.holdsMostOf(other))
              .toList();
      int covered = within.stream().mapToInt(other -> other.hosts.size()).sum();
      bundle.servesSeveral =
          within.size() > 1
              && 2 * covered > bundle.hosts.size()
              && bundle.switches.size() <= MOST_SWITCHES_OF_A_SERVICE;
      if (within.size() == 1 && within.getFirst().switches.size() <= bundle.switches.size()) {
        within.getFirst().switches.forEach(id -> add(bundle, id));
        within.getFirst().hosts.clear();
      }
    }
  }

  /** Where most of a host's cables go, and between equals, the smaller. */
  private Bundle home(List<String> switches) {
    Map<Bundle, Integer> votes = new HashMap<>();
    switches.forEach(id -> votes.merge(bundleOf(id), 1, Integer::sum));
    return Collections.min(
        votes.keySet(),
        Comparator.<Bundle, Boolean>comparing(bundle -> bundle.servesSeveral)
            .thenComparingInt(bundle -> -votes.getOrDefault(bundle, 0))
            .thenComparingInt(bundle -> bundle.hosts.size())
            .thenComparing(bundle -> Collections.min(bundle.switches)));
  }

  private void add(Bundle bundle, String switchId) {
    bundle.switches.add(switchId);
    bundle.hosts.addAll(cables.hostsOn(switchId));
    bundlesOfSwitches.put(switchId, bundle);
  }

  private Bundle bundleOf(String switchId) {
    return Objects.requireNonNull(bundlesOfSwitches.get(switchId));
  }
}
