package io.merapi.discovery.tree;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds the tiers of switches. A switch's level is its distance from the nearest leaf, and a domain
 * of a tier is all that can be reached without going above that level.
 */
final class SwitchTiers {
  private static final List<String> NAMES = List.of("leaf", "spine", "core");

  private final Cables cables;
  private final List<LeafGroups.Group> groups;
  private final Components reach = new Components();
  private final Map<String, Integer> levels = new HashMap<>();
  private final Set<String> idleLeaves = new HashSet<>();

  private SwitchTiers(Cables cables, List<LeafGroups.Group> groups) {
    this.cables = cables;
    this.groups = groups;
  }

  /** The lowest first. */
  static List<Layer> of(Cables cables, List<LeafGroups.Group> groups, Set<String> upper) {
    return groups.isEmpty() ? List.of() : new SwitchTiers(cables, groups).climb(upper);
  }

  private List<Layer> climb(Set<String> upper) {
    Map<String, Area> leafAreas = new HashMap<>();
    Set<String> front = new HashSet<>();
    for (LeafGroups.Group group : groups) {
      Area area = cables.area(NAMES.getFirst(), group.switches());
      group.hosts().forEach(host -> leafAreas.put(host, area));
      group.switches().forEach(id -> reach.join(id, area.key()));
      group.switches().stream().filter(id -> !upper.contains(id)).forEach(front::add);
    }
    front.forEach(id -> levels.put(id, 1));
    List<Layer> layers = new ArrayList<>(List.of(new Layer(leafAreas)));
    for (int level = 2; !front.isEmpty(); level++) {
      long before = domainCount();
      front = advance(front, level);
      // Above the spines, what joins nothing is a leaf without hosts, or the inside of a director.
      if (domainCount() < before || (level == 2 && !front.isEmpty())) {
        layers.add(layer(layers.size()));
      }
    }
    return layers;
  }

  /**
   * Follows every trunk of these switches, and returns those that are reached for the first time.
   */
  private Set<String> advance(Set<String> front, int level) {
    Set<String> next = new HashSet<>();
    front.forEach(id -> next.addAll(cables.peersOf(id)));
    next.removeAll(levels.keySet());
    next.stream()
        .filter(id -> level > 2 && hangsUnderOneDomain(id, front))
        .forEach(idleLeaves::add);
    next.forEach(id -> levels.put(id, level));
    front.forEach(id -> cables.peersOf(id).forEach(peer -> reach.join(id, peer)));
    return next;
  }

  /** A leaf without hosts is as far from the other leaves as a core is, but joins nothing. */
  private boolean hangsUnderOneDomain(String id, Set<String> front) {
    List<String> domains =
        cables.peersOf(id).stream().filter(front::contains).map(reach::of).toList();
    return domains.size() > 1 && Set.copyOf(domains).size() == 1;
  }

  private long domainCount() {
    return groups.stream().map(this::domainOf).distinct().count();
  }

  private String domainOf(LeafGroups.Group group) {
    return reach.of(group.switches().iterator().next());
  }

  /** Each domain is called after one of its highest switches, which no host's going can remove. */
  private Layer layer(int index) {
    String tierName = index < NAMES.size() ? NAMES.get(index) : "core" + (index - 1);
    Map<String, TreeMap<Integer, List<String>>> switchesByLevel = new HashMap<>();
    Map<String, Integer> namesakes = new HashMap<>(levels);
    namesakes.keySet().removeAll(idleLeaves);
    namesakes.forEach((id, level) ->
        switchesByLevel
            .computeIfAbsent(reach.of(id), _ -> new TreeMap<>())
            .computeIfAbsent(level, _ -> new ArrayList<>())
            .add(id));
    Map<String, Area> areas = new HashMap<>();
    for (LeafGroups.Group group : groups) {
      TreeMap<Integer, List<String>> switches = switchesByLevel.get(domainOf(group));
      // A group that reaches nothing but its own leaves has nothing above it.
      if (switches != null
          && (switches.lastKey() > 1
              || !group.switches().containsAll(switches.lastEntry().getValue()))) {
        Area area = cables.area(tierName, switches.lastEntry().getValue());
        group.hosts().forEach(host -> areas.put(host, area));
      }
    }
    return new Layer(areas);
  }
}
