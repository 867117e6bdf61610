package io.merapi.engine.topology;

import io.merapi.engine.cluster.Nodes;
import io.merapi.engine.spec.DomainSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The HyperNodes. The tree is built again only after they, or the set of nodes, have changed. */
public final class Topology {
  private final Nodes nodes;
  private final Map<String, DomainSpec> specs = new HashMap<>();
  private @Nullable Tree tree;
  private long measuredVersion;

  public Topology(Nodes nodes) {
    this.nodes = nodes;
  }

  /** Adds or changes a domain; with no spec, removes it. Returns whether that changed anything. */
  public boolean describe(String name, @Nullable DomainSpec spec) {
    DomainSpec old = spec == null ? specs.remove(name) : specs.put(name, spec);
    if (Objects.equals(old, spec)) {
      return false;
    }
    tree = null;
    return true;
  }

  public void noteNodeCameOrWent() {
    tree = null;
  }

  public Tree tree() {
    if (tree == null) {
      tree = new Tree(specs, nodes);
    } else if (measuredVersion != nodes.version()) {
      tree.whole().measure();
    }
    measuredVersion = nodes.version();
    return tree;
  }
}
