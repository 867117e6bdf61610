package io.merapi.server;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.schema.StandardCondition;
import io.merapi.api.topology.HyperNode;
import io.merapi.api.topology.HyperNodeStatus;
import io.merapi.engine.protocol.Decision;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watches;
import io.merapi.kube.WriteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes each HyperNode's node count and Ready condition, with an event for each new fault. */
final class HyperNodeStatuses {
  private static final String FAULT_REASON = "InvalidMembers";

  private final KubernetesClient client;
  private final EventRecorder events;
  private final StatusKeeper<HyperNode, Decision.DomainReport> keeper;

  HyperNodeStatuses(KubernetesClient client, Watches watches, EventRecorder events) {
    this.client = client;
    this.events = events;
    keeper = new StatusKeeper<>("hypernode-status", watches.of(HyperNode.class), this::write);
  }

  void start(WriteOrder order) {
    keeper.start(order);
  }

  void show(Decision.DomainReport report) {
    keeper.show(report.name(), report);
  }

  private void write(HyperNode hyperNode, Decision.DomainReport report) {
    HyperNodeStatus old = hyperNode.getStatus();
    List<StandardCondition> conditions = new ArrayList<>(old.conditions());
    Optional<StandardCondition> held =
        conditions.stream()
            .filter(condition -> StandardCondition.READY.equals(condition.type()))
            .findFirst();
    StandardCondition ready = conditionFor(report, held);
    held.ifPresentOrElse(
        condition -> conditions.set(conditions.indexOf(condition), ready),
        () -> conditions.add(ready));
    HyperNodeStatus next = new HyperNodeStatus((long) report.nodeCount(), conditions);
    if (next.equals(old)) {
      return;
    }
    MergePatch.of(hyperNode).ifUnchanged().change(old, next, "status").applyToStatus(client);
    if (!report.faults().isEmpty() && !held.equals(Optional.of(ready))) {
      events.warning(hyperNode, FAULT_REASON, ready.message());
    }
  }

  private static StandardCondition conditionFor(
      Decision.DomainReport report, Optional<StandardCondition> held) {
    boolean sound = report.faults().isEmpty();
    String status = sound ? "True" : "False";
    return new StandardCondition(
        StandardCondition.READY,
        status,
        sound ? "Valid" : FAULT_REASON,
        sound ? "every member is in use" : String.join("; ", report.faults()),
        held.filter(condition -> status.equals(condition.status()))
            .map(StandardCondition::lastTransitionTime)
            .orElseGet(StatusKeeper::now),
        null,
        held.map(StandardCondition::unknownFields).orElse(Map.of()));
  }
}
