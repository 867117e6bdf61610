package io.merapi.engine.cluster;

import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.Grant;
import io.merapi.engine.spec.NumaWish;
import io.merapi.engine.spec.PodSpec;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A pod as the ledger sees it. */
public final class Pod {
  private PodSpec spec;
  private Shape shape;
  private Set<Census> countedIn = Set.of();
  private final BitSet refusedNodes = new BitSet(0);
  private @Nullable Node node;
  private Grant grant = Grant.NONE;
  private Amounts held = Amounts.NONE;
  private @Nullable Tenant tenant;

  Pod(PodSpec spec, Shape shape) {
    this.spec = spec;
    this.shape = shape;
  }

  public PodSpec spec() {
    return spec;
  }

  public String name() {
    return spec.ref().name();
  }

  public Shape shape() {
    return shape;
  }

  public Amounts request() {
    return shape.request();
  }

  public CardWish cardWish() {
    return shape.spec().cards();
  }

  public ClaimWish claimWish() {
    return shape.spec().claims();
  }

  public NumaWish numaWish() {
    return shape.spec().numa();
  }

  /** Its cards on its node. */
  public Grant grant() {
    return grant;
  }

  /** What it takes of its node: its request, and more if its cards come to more than the least. */
  public Amounts held() {
    return held;
  }

  /** Where the pod holds room, bound or only planned. */
  public @Nullable Node node() {
    return node;
  }

  /** The counts of other pods' terms, or its own, that select this pod. */
  public Set<Census> countedIn() {
    return countedIn;
  }

  /** Whether any rule ties this pod to where other pods are. */
  public boolean hasNeighbours() {
    return !countedIn.isEmpty()
        || !shape.prerequisites().isEmpty()
        || !shape.antiAffinity().isEmpty();
  }

  /** The slots of the nodes that kube-scheduler has refused, for reasons that we do not model. */
  public BitSet refusedNodes() {
    return refusedNodes;
  }

  /** Null for a pod of another scheduler. */
  public @Nullable Tenant tenant() {
    return tenant;
  }

  public boolean suitsItsShardOn(Node node) {
    return shape.isAtHomeOn(node) || tenant == null || tenant.isBeingRepaired();
  }

  /** No running gang is lost for a node's load, and no victim has gone in vain. */
  boolean bearsTheHeatOf(Node node) {
    return !node.heat().isTooHot()
        || tenant == null
        || tenant.isBeingRepaired()
        || tenant.hasAClaimOn(node);
  }

  /** Whether it may use a lent node, and could be drained from it. */
  public boolean isRevocable() {
    return shape.spec().habits().isRevocable() && (tenant == null || tenant.isPreemptable());
  }

  /** Whether what fits on one node depends on nothing that is on another. */
  public boolean isIndependent() {
    return !hasNeighbours() && !meetsLimitsByNode() && !shape.claimsBeyondItsNode();
  }

  /** Whether the node that it gets decides if its tenant's limits allow it. */
  public boolean meetsLimitsByNode() {
    return tenant != null && (tenant.hasNodeGroupLimits() || shape.mayTakeMore());
  }

  void describe(PodSpec newSpec, Shape newShape, @Nullable Tenant newTenant) {
    spec = newSpec;
    shape = newShape;
    tenant = newTenant;
  }

  void occupy(@Nullable Spot spot) {
    node = spot == null ? null : spot.node();
    grant = spot == null ? Grant.NONE : spot.grant();
    held = spot == null ? Amounts.NONE : spot.amounts();
  }

  void joinCensus(Census census) {
    // Most pods are in none, and share the one empty set.
    if (countedIn.isEmpty()) {
      countedIn = new LinkedHashSet<>();
    }
    countedIn.add(census);
  }

  void leaveCensus(Census census) {
    if (!countedIn.isEmpty()) {
      countedIn.remove(census);
    }
  }

  void leaveCensuses() {
    countedIn = Set.of();
  }
}
