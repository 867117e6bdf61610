package io.merapi.engine.topology;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Nodes;
import io.merapi.engine.spec.DomainSpec;
import io.merapi.engine.spec.TopologyWish;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The domains, linked into a tree. A link that would break the tree is left out and becomes a fault
 * of the domain that asked for it; all else about that domain still holds.
 */
public final class Tree {
  private static final int FAULTS_KEPT = 10;

  private final Map<String, DomainSpec> specs;
  private final Map<String, Domain> domains = new TreeMap<>();
  private final NavigableMap<Integer, List<Domain>> byTier = new TreeMap<>();
  private final Map<String, Integer> tiersByName = new HashMap<>();
  private final Map<Node, Domain> owners = new HashMap<>();
  private final Map<String, List<String>> faults = new HashMap<>();
  private final Set<Node> deadRails = new LinkedHashSet<>();
  private final Domain whole;

  Tree(Map<String, DomainSpec> specs, Nodes nodes) {
    this.specs = specs;
    // The oldest goes first, so that a mistake in a new object takes nothing from those that work.
    List<DomainSpec> byAge =
        specs.values().stream()
            .sorted(Comparator.comparingLong(DomainSpec::createdAt).thenComparing(DomainSpec::name))
            .toList();
    byAge.forEach(this::create);
    whole = new Domain("the cluster", Integer.MAX_VALUE);
    byAge.forEach(this::linkChildren);
    domains.values().stream().filter(domain -> domain.parent() == null).forEach(whole::adopt);
    byAge.forEach(spec -> claimNodes(spec, nodes));
    nodes.all().forEach(node -> ownerOf(node).adopt(node));
    whole.measure();
    byAge.stream()
        .flatMap(spec -> spec.deadRails().stream().sorted())
        .map(nodes::find)
        .filter(Objects::nonNull)
        .forEach(deadRails::add);
    // A HyperNode without nodes tells nothing. With no other, no tier limit is known to be met.
    domains.values().stream()
        .filter(domain -> !domain.nodes().isEmpty())
        .max(Comparator.comparingInt(Domain::tier))
        .ifPresent(whole::settleAbove);
  }

  /** The whole cluster. It is one tier above the highest HyperNode that has nodes. */
  public Domain whole() {
    return whole;
  }

  /** The HyperNodes of each tier, lowest first. */
  public NavigableMap<Integer, List<Domain>> byTier() {
    return byTier;
  }

  public Collection<Domain> domains() {
    return domains.values();
  }

  /** The nodes that have lost a rail. */
  public Set<Node> deadRails() {
    return deadRails;
  }

  public List<String> faultsOf(Domain domain) {
    return faults.getOrDefault(domain.name(), List.of());
  }

  /** The highest tier that a gang may span, or null if it names a tier that no HyperNode has. */
  public @Nullable Integer highestTierFor(TopologyWish wish) {
    if (!wish.hard()) {
      return Integer.MAX_VALUE;
    }
    if (wish.highestTier() == null && wish.highestTierName() != null) {
      return tiersByName.get(wish.highestTierName());
    }
    return Objects.requireNonNullElse(wish.highestTier(), Integer.MAX_VALUE);
  }

  /** The lowest domain that has all of these nodes, or null if there are none. */
  public @Nullable Domain lowestAround(Collection<Node> nodes) {
    Domain around = null;
    for (Node node : nodes) {
      Domain owner = ownerOf(node);
      around = around == null ? owner : around;
      while (!around.contains(owner)) {
        around = Objects.requireNonNull(around.parent());
      }
    }
    return around;
  }

  /** The lowest domain that has the node. */
  public Domain ownerOf(Node node) {
    return owners.getOrDefault(node, whole);
  }

  private void create(DomainSpec spec) {
    Domain domain = new Domain(spec.name(), spec.tier());
    domains.put(spec.name(), domain);
    byTier.computeIfAbsent(spec.tier(), _ -> new ArrayList<>()).add(domain);
    spec.faults().forEach(fault -> addFault(spec, fault));
    if (!spec.tierName().isEmpty()) {
      Integer tier = tiersByName.putIfAbsent(spec.tierName(), spec.tier());
      if (tier != null && tier != spec.tier()) {
        addFault(spec, "tierName %s already names tier %d".formatted(spec.tierName(), tier));
      }
    }
  }

  private void linkChildren(DomainSpec spec) {
    Domain parent = Objects.requireNonNull(domains.get(spec.name()));
    for (String name : new TreeSet<>(spec.children())) {
      Domain child = domains.get(name);
      if (child == null) {
        continue;
      }
      Domain otherParent = child.parent();
      // Tiers fall along every link that is kept, so no cycle can form.
      if (child.tier() >= parent.tier()) {
        addFault(spec, describeUpwardLink(parent, child));
      } else if (otherParent != null) {
        addFault(
            spec,
            "HyperNode %s has two parents, and stays under %s".formatted(name, otherParent.name()));
      } else {
        parent.adopt(child);
      }
    }
  }

  private String describeUpwardLink(Domain parent, Domain child) {
    return reaches(child.name(), parent.name())
        ? "member %s is ignored: it forms a cycle back to %s".formatted(child.name(), parent.name())
        : "member %s is ignored: its tier %d is not below tier %d"
            .formatted(child.name(), child.tier(), parent.tier());
  }

  private boolean reaches(String start, String goal) {
    Set<String> seen = new HashSet<>(Set.of(start));
    Deque<String> open = new ArrayDeque<>(seen);
    while (!open.isEmpty() && !seen.contains(goal)) {
      DomainSpec spec = specs.get(open.remove());
      if (spec != null) {
        spec.children().stream().filter(seen::add).forEach(open::add);
      }
    }
    return seen.contains(goal);
  }

  private void claimNodes(DomainSpec spec, Nodes nodes) {
    Domain claimant = Objects.requireNonNull(domains.get(spec.name()));
    for (String name : new TreeSet<>(spec.nodes())) {
      Node node = nodes.find(name);
      if (node == null) {
        continue;
      }
      Domain owner = ownerOf(node);
      // A domain may repeat a node that it also has through a child.
      if (owner.contains(claimant)) {
        owners.put(node, claimant);
      } else if (!claimant.contains(owner)) {
        addFault(spec, "node %s has two parents, and stays under %s".formatted(name, owner.name()));
      }
    }
  }

  private void addFault(DomainSpec spec, String fault) {
    List<String> known = faults.computeIfAbsent(spec.name(), _ -> new ArrayList<>());
    if (known.size() < FAULTS_KEPT) {
      known.add(fault);
    }
  }
}
