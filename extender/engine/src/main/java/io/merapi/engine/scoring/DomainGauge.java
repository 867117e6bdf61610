package io.merapi.engine.scoring;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Tree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;

/**
 * Keeps whole HyperNodes free for the gangs that need them. It prefers the node that breaks into
 * the fewest, and of those the one whose HyperNodes are fullest.
 */
final class DomainGauge implements Gauge {
  /** One HyperNode's figures, which all the nodes under it share. */
  private final class Dial {
    private final Domain domain;
    private final double weight;
    private double fullness;
    private boolean isWhole;

    Dial(Domain domain) {
      this.domain = domain;
      this.weight = weightOf(domain.tier());
      read();
    }

    void read() {
      fullness = loads.fullnessOf(domain, request);
      isWhole = loads.isWhole(domain);
    }
  }

  private final Tree tree;
  private final DomainLoads loads;
  private final Amounts request;
  private final boolean keepsNodesWhole;
  private final Map<Domain, Dial> dials = new HashMap<>();
  private final Map<Domain, List<Dial>> dialsFrom = new HashMap<>();
  private final double totalWeight;

  /**
   * Makes the gauge.
   *
   * @param keepsNodesWhole whether a whole node counts as a whole HyperNode does. Otherwise a
   *     fuller rack could outweigh the packing of small pods
   */
  DomainGauge(Tree tree, DomainLoads loads, Amounts request, boolean keepsNodesWhole) {
    this.keepsNodesWhole = keepsNodesWhole;
    this.tree = tree;
    this.loads = loads;
    this.request = request;
    this.totalWeight = tree.byTier().keySet().stream().mapToDouble(this::weightOf).sum();
  }

  @Override
  public DoubleSupplier attachTo(Node node) {
    List<Dial> above = dialsAbove(node);
    int tiers = tree.byTier().size();
    int wholeNodes = keepsNodesWhole && loads.isWhole(node) ? 1 : 0;
    return () -> {
      // As in Volcano, a tier at which the node has no HyperNode counts as full.
      double emptiness = 0;
      int broken = wholeNodes;
      for (Dial dial : above) {
        emptiness += dial.weight * (1 - dial.fullness) / totalWeight;
        broken += dial.isWhole && dial.weight > 0 ? 1 : 0;
      }
      return 1 - (broken + emptiness) / (tiers + 2);
    };
  }

  @Override
  public void notePlaced(Pod pod, Node node) {
    dialsAbove(node).forEach(Dial::read);
  }

  private List<Dial> dialsAbove(Node node) {
    return dialsFrom.computeIfAbsent(
        tree.ownerOf(node),
        owner ->
            owner.lineage().stream()
                .filter(domain -> domain.parent() != null)
                .map(domain -> dials.computeIfAbsent(domain, Dial::new))
                .toList());
  }

  /** By the tier's place, as its number can be any. */
  private double weightOf(int tier) {
    return Math.pow(loads.packing().fading(), tree.byTier().headMap(tier).size());
  }
}
