package io.merapi.engine.cluster;

import io.merapi.engine.device.CardOrder;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.ResourceIndex;
import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.spec.ShapeSpec;
import io.merapi.engine.spec.Shards;
import io.merapi.engine.spec.SpreadRule;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** What like pods share: their request as a vector, and the answers to their rules. */
public final class Shape {
  /** A spread rule, with the count that it reads. */
  record Spread(SpreadRule rule, Census census) {}

  private final ShapeSpec spec;
  private final Amounts request;
  private final int cardMemory;
  private final int cardCores;
  private final ResourceIndex resources;
  private final Nodes nodes;
  private final List<Census> affinity;
  private final List<Census> antiAffinity;
  private final List<Spread> spread;
  private final List<Census> prerequisites;
  private final BitSet examined = new BitSet(0);
  private final BitSet eligible = new BitSet(0);
  private long examinedVersion;
  private long sizedVersion = -1;
  private boolean fitsSomeEmptyNode;
  private boolean mayTakeMore;
  private boolean mayHaveRemoteDevices;
  private int users;

  Shape(ShapeSpec spec, ResourceIndex resources, Nodes nodes, Censuses censuses) {
    this.spec = spec;
    this.request = resources.amountsOf(spec.request());
    this.cardMemory =
        spec.cards().isEmpty() ? -1 : resources.positionOf(spec.cards().memoryResource());
    this.cardCores =
        spec.cards().isEmpty() ? -1 : resources.positionOf(spec.cards().coresResource());
    this.resources = resources;
    this.nodes = nodes;
    affinity = spec.affinity().stream().map(term -> censuses.acquire(term, null)).toList();
    antiAffinity = spec.antiAffinity().stream().map(term -> censuses.acquire(term, null)).toList();
    spread =
        spec.spread().stream()
            .map(rule -> new Spread(rule, censuses.acquire(rule.term(), rule.nodes())))
            .toList();
    prerequisites = Stream.concat(affinity.stream(), spread.stream().map(Spread::census)).toList();
  }

  public ShapeSpec spec() {
    return spec;
  }

  public Amounts request() {
    return request;
  }

  /** The request, raised to what these cards and devices come to. */
  public Amounts requestWith(Grant grant) {
    Amounts amounts =
        cardMemory < 0
            ? request
            : request.raisedTo(cardMemory, grant.memory()).raisedTo(cardCores, grant.cores());
    if (grant.claims().isEmpty()) {
      return amounts;
    }
    Resources charge =
        grant.claims().stream().map(Allocation::charge).reduce(Resources.NONE, Resources::plus);
    return amounts.atLeast(resources.amountsOf(charge));
  }

  /** The counts that can let this shape in as they rise, so that the order of placing matters. */
  public List<Census> prerequisites() {
    return prerequisites;
  }

  public List<Census> affinity() {
    return affinity;
  }

  public List<Census> antiAffinity() {
    return antiAffinity;
  }

  List<Spread> spread() {
    return spread;
  }

  public NodeFilter filter() {
    return nodes.filter();
  }

  public CardOrder cardOrder() {
    return nodes.cardOrder();
  }

  /** Whether the node exists and passes the shape's selectors and tolerations. */
  public boolean mayUse(Node node) {
    if (examinedVersion != nodes.version()) {
      examinedVersion = nodes.version();
      examined.clear();
    }
    if (!examined.get(node.slot())) {
      NodeSpec nodeSpec = node.spec();
      examined.set(node.slot());
      eligible.set(node.slot(), nodeSpec != null && spec.nodeRule().objection(nodeSpec) == null);
    }
    return eligible.get(node.slot());
  }

  public Zones zones() {
    return nodes.zones();
  }

  public Shards.Shard shard() {
    return nodes.shards().of(spec);
  }

  /** False only outside a hard shard. */
  boolean isAtHomeOn(Node node) {
    return shard().mode() != Shards.Mode.HARD || shard().nodes().contains(node.name());
  }

  /** Whether it may use the node, and would fit if nothing else were on it. */
  public boolean fitsEmpty(Node node) {
    return node.allocatable().covers(request)
        && mayUse(node)
        && isAtHomeOn(node)
        && zones().admit(spec.habits().isRevocable(), node)
        && (spec.cards().isEmpty() || node.cards().searchEmpty(spec.cards()).fits())
        && node.devices().fitWhenIdle(spec.claims())
        && node.numa().admitWhenEmpty(spec.numa());
  }

  public boolean fitsSomeEmptyNode() {
    measure();
    return fitsSomeEmptyNode;
  }

  /** Whether some of the cards or devices that it may use would cost more than it requests. */
  public boolean mayTakeMore() {
    if (!dependsOnTheCard() && spec.claims().isEmpty()) {
      return false;
    }
    measure();
    return mayTakeMore;
  }

  /** Whether what its claims get on one node can depend on pods on another. */
  public boolean claimsBeyondItsNode() {
    if (spec.claims().isEmpty()) {
      return false;
    }
    measure();
    return mayHaveRemoteDevices || spec.claims().sharesAClaim();
  }

  private void measure() {
    if (sizedVersion != nodes.version()) {
      sizedVersion = nodes.version();
      fitsSomeEmptyNode = nodes.all().stream().anyMatch(this::fitsEmpty);
      mayHaveRemoteDevices =
          !spec.claims().isEmpty()
              && nodes.all().stream()
                  .anyMatch(node -> node.devices().offerRemoteOnesTo(spec.claims()));
      mayTakeMore =
          (dependsOnTheCard() && nodes.all().stream().anyMatch(this::hasLargerCards))
              || claimsMayCostMore();
    }
  }

  private boolean claimsMayCostMore() {
    ClaimWish wish = spec.claims();
    return !wish.isEmpty()
        && (wish.hasAnOpenCharge()
            || nodes.all().stream().anyMatch(node -> node.devices().mayChargeMore(wish)));
  }

  private boolean dependsOnTheCard() {
    return !spec.cards().isEmpty() && (nodes.haveMigCards() || spec.cards().dependsOnTheCard());
  }

  private boolean hasLargerCards(Node node) {
    return mayUse(node)
        && (node.cards().mostFor(spec.cards(), CardShare::memory) > request.get(cardMemory)
            || node.cards().mostFor(spec.cards(), CardShare::cores) > request.get(cardCores));
  }

  /** Returns how many pods now have this shape. */
  int countUsers(int change) {
    users += change;
    return users;
  }
}
