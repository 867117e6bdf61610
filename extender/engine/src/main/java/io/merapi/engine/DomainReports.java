package io.merapi.engine;

import io.merapi.engine.protocol.Decision;
import io.merapi.engine.topology.Domain;
import io.merapi.engine.topology.Topology;
import io.merapi.engine.topology.Tree;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reports each HyperNode's size and faults, when they change. */
final class DomainReports {
  private final Topology topology;
  private final Consumer<Decision> outbox;
  private Map<String, Decision.DomainReport> published = new HashMap<>();
  private @Nullable Tree reportedTree;

  DomainReports(Topology topology, Consumer<Decision> outbox) {
    this.topology = topology;
    this.outbox = outbox;
  }

  /** A HyperNode that is made again has no status, and needs its report again. */
  void forget(String name) {
    published.remove(name);
  }

  void publishChanges() {
    Tree tree = topology.tree();
    if (tree.equals(reportedTree)) {
      return;
    }
    reportedTree = tree;
    Map<String, Decision.DomainReport> reports = new HashMap<>();
    for (Domain domain : tree.domains()) {
      Decision.DomainReport report =
          new Decision.DomainReport(domain.name(), domain.nodes().size(), tree.faultsOf(domain));
      reports.put(domain.name(), report);
      if (!report.equals(published.get(domain.name()))) {
        outbox.accept(report);
      }
    }
    published = reports;
  }
}
