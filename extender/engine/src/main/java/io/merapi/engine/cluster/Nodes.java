package io.merapi.engine.cluster;

import io.merapi.engine.claim.DeviceLedger;
import io.merapi.engine.device.CardOrder;
import io.merapi.engine.numa.Kubelets;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import io.merapi.engine.spec.LoadPolicy;
import io.merapi.engine.spec.MeasuredLoad;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.NumaLayout;
import io.merapi.engine.spec.NumaReport;
import io.merapi.engine.spec.Shards;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Every node, by name. */
public final class Nodes {
  private final Map<String, Node> byName = new HashMap<>();
  private final Set<Node> present = new LinkedHashSet<>();
  private final Set<Node> outOfService = new LinkedHashSet<>();
  private final Set<Node> withSickCards = new LinkedHashSet<>();
  private final Set<Node> withMigCards = new HashSet<>();
  private final Set<Node> withTopologyPolicy = new LinkedHashSet<>();
  private final Kubelets kubelets = new Kubelets();
  private final DeviceLedger devices = new DeviceLedger();
  private final BitSet takenSlots = new BitSet();
  private final NodeClasses classes = new NodeClasses(this::shards);
  private final Tally allocatable = new Tally();
  private NodeFilter filter = NodeFilter.NONE;
  private CardOrder cardOrder = CardOrder.PACK;
  private Shards shards = Shards.NONE;
  private Zones zones = Zones.NONE;
  private LoadPolicy loadPolicy = LoadPolicy.OFF;
  private Map<String, MeasuredLoad> measurements = Map.of();
  private long version;

  /** The nodes whose objects exist. */
  public Collection<Node> all() {
    return Collections.unmodifiableSet(present);
  }

  /** The nodes that are cordoned, not ready or unreachable. */
  public Collection<Node> outOfService() {
    return Collections.unmodifiableSet(outOfService);
  }

  /**
   * The nodes with a card that takes no pod or has blocked slices, or that say why they offer none.
   */
  public Collection<Node> withSickCards() {
    return Collections.unmodifiableSet(withSickCards);
  }

  boolean haveMigCards() {
    return !withMigCards.isEmpty();
  }

  /** The nodes whose kubelets align their pods with NUMA nodes. */
  public Collection<Node> withTopologyPolicy() {
    return Collections.unmodifiableSet(withTopologyPolicy);
  }

  public @Nullable Node find(String name) {
    Node node = byName.get(name);
    return node == null || node.spec() == null ? null : node;
  }

  public NodeClasses classes() {
    return classes;
  }

  public NodeFilter filter() {
    return filter;
  }

  public void setFilter(NodeFilter newFilter) {
    filter = newFilter;
  }

  public Shards shards() {
    return shards;
  }

  public void setShards(Shards next) {
    present.stream()
        .filter(node -> shards.placeOf(node.name()) != next.placeOf(node.name()))
        .forEach(classes::noteChange);
    shards = next;
    version++;
  }

  public Zones zones() {
    return zones;
  }

  void setZones(Zones next) {
    zones = next;
    version++;
  }

  public LoadPolicy loadPolicy() {
    return loadPolicy;
  }

  public Map<String, MeasuredLoad> measurements() {
    return measurements;
  }

  void measure(LoadPolicy policy, Map<String, MeasuredLoad> byNode) {
    loadPolicy = policy;
    measurements = byNode;
    present.forEach(node -> node.heat().describe(policy, byNode.get(node.name())));
  }

  Set<Node> tooHot() {
    return present.stream()
        .filter(node -> node.heat().isTooHot())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  public CardOrder cardOrder() {
    return cardOrder;
  }

  public void setCardOrder(CardOrder order) {
    cardOrder = order;
  }

  /** The size of the whole cluster. */
  public Tally allocatable() {
    return allocatable;
  }

  /** Changes whenever a node's object does, which outdates what was worked out from its labels. */
  public long version() {
    return version;
  }

  Node obtain(String name) {
    return byName.computeIfAbsent(
        name,
        _ -> {
          int slot = takenSlots.nextClearBit(0);
          takenSlots.set(slot);
          return new Node(name, slot, devices);
        });
  }

  void describe(Node node, @Nullable NodeSpec spec, Amounts size) {
    allocatable.add(node.allocatable(), -1);
    allocatable.add(size, 1);
    node.describe(spec, size);
    node.heat().describe(loadPolicy, measurements.get(node.name()));
    file(node, present, spec != null);
    file(node, outOfService, spec != null && !spec.isInService());
    file(node, withSickCards, !node.cards().spec().areAllOffered());
    file(node, withMigCards, node.cards().spec().hasMig());
    classes.noteChange(node);
    version++;
  }

  /** Returns whether its layout has changed. */
  boolean describeNuma(Node node, @Nullable NumaReport report, boolean heeded) {
    NumaLayout before = node.numa().layout();
    node.numa().describe(report, heeded, kubelets);
    file(node, withTopologyPolicy, node.numa().hasPolicy());
    classes.noteChange(node);
    boolean hasChanged = !Objects.equals(before, node.numa().layout());
    version += hasChanged ? 1 : 0;
    return hasChanged;
  }

  private static void file(Node node, Set<Node> set, boolean belongs) {
    if (belongs) {
      set.add(node);
    } else {
      set.remove(node);
    }
  }

  void forgetIfUnused(Node node) {
    if (node.spec() == null && node.pods().isEmpty() && byName.remove(node.name(), node)) {
      takenSlots.clear(node.slot());
    }
  }
}
