package io.merapi.engine;

import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.planner.Planner;
import io.merapi.engine.protocol.Usage;
import io.merapi.engine.share.Namespaces;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.state.State;
import java.util.List;
import java.util.Objects;

/** Copies out what namespaces, gangs and shared cards hold, for metrics. */
final class UsageReports {
  private UsageReports() {}

  static List<Usage.OfNamespace> ofNamespaces(State state, Namespaces namespaces) {
    return namespaces.all().stream()
        .map(namespace ->
            new Usage.OfNamespace(
                namespace.name(),
                namespace.weight(),
                state.shares().dominantShare(namespace.standing().snapshot())))
        .toList();
  }

  static List<Usage.OfGang> ofGangs(State state, Planner planner) {
    return state.gangs().all().stream()
        .filter(gang -> gang.spec() != null && gang.phase() != GroupPhase.COMPLETED)
        .map(gang -> of(gang, state, planner))
        .toList();
  }

  static List<Usage.SharedNode> ofSharedNodes(State state) {
    return state.cluster().nodes().all().stream()
        .filter(node -> !node.cards().spec().cards().isEmpty())
        .map(UsageReports::of)
        .toList();
  }

  private static Usage.OfGang of(Gang gang, State state, Planner planner) {
    return new Usage.OfGang(
        Objects.requireNonNull(gang.spec()),
        state.shares().dominantShare(gang.books().allocated().total().snapshot()),
        gang.shortfall().total(),
        planner.causeOfWait(gang),
        gang.isBroken(),
        gang.lastStartedAt());
  }

  private static Usage.SharedNode of(Node node) {
    return new Usage.SharedNode(
        node.name(), node.cards().spec().cards(), node.pods().stream().map(Pod::spec).toList());
  }
}
