package io.merapi.engine.topology;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A set of nodes under one switch tier, with its free amounts kept up to date. */
public final class Domain {
  private final String name;

  private final Tally free = new Tally();
  private final List<Domain> children = new ArrayList<>();
  private final List<Node> ownNodes = new ArrayList<>();
  private final List<Node> nodes = new ArrayList<>();
  private Amounts size = Amounts.NONE;
  private int tier;
  private @Nullable Domain parent;

  Domain(String name, int tier) {
    this.name = name;
    this.tier = tier;
  }

  public String name() {
    return name;
  }

  public int tier() {
    return tier;
  }

  public Tally free() {
    return free;
  }

  /** What its nodes can hold, as of the last {@link Topology#tree}. */
  public Amounts size() {
    return size;
  }

  /** Null for the whole cluster, which is the top of the tree. */
  public @Nullable Domain parent() {
    return parent;
  }

  public List<Domain> children() {
    return children;
  }

  /** The nodes that are members themselves, and not through a child. */
  public List<Node> ownNodes() {
    return ownNodes;
  }

  public List<Node> nodes() {
    return nodes;
  }

  /** This domain and its ancestors, lowest first. */
  public List<Domain> lineage() {
    List<Domain> lineage = new ArrayList<>();
    for (Domain domain = this; domain != null; domain = domain.parent) {
      lineage.add(domain);
    }
    return lineage;
  }

  public boolean contains(Domain other) {
    Domain domain = other;
    while (domain != null && !domain.equals(this)) {
      domain = domain.parent;
    }
    return domain != null;
  }

  void measure() {
    Tally total = new Tally();
    ownNodes.forEach(node -> total.add(node.allocatable(), 1));
    for (Domain child : children) {
      child.measure();
      total.add(child.size, 1);
    }
    size = total.snapshot();
  }

  void settleAbove(Domain highest) {
    tier = (int) Math.min(Integer.MAX_VALUE, highest.tier + 1L);
  }

  void adopt(Domain child) {
    child.parent = this;
    children.add(child);
  }

  /** Call once the domain has all its ancestors. */
  void adopt(Node node) {
    List<Domain> lineage = lineage();
    ownNodes.add(node);
    lineage.forEach(domain -> domain.nodes.add(node));
    node.countFreeIn(lineage.stream().map(Domain::free).toList());
  }
}
