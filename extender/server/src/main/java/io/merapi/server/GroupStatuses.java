package io.merapi.server;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.merapi.api.Metadata;
import io.merapi.api.hub.HubNames;
import io.merapi.api.scheduling.PodGroup;
import io.merapi.api.scheduling.PodGroupCondition;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.kube.EventRecorder;
import io.merapi.kube.MergePatch;
import io.merapi.kube.Watch;
import io.merapi.kube.Watches;
import io.merapi.kube.WriteOrder;
import io.merapi.server.metrics.WaitMetrics;
import io.merapi.translate.LoneGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes the phase, counts, conditions and reservations of PodGroups, with an event for each new
 * condition.
 */
final class GroupStatuses {
  /** Volcano's reason for the Scheduled condition, which is a sentence there too. */
  private static final String SCHEDULED_REASON = "tasks in gang are ready to be scheduled";

  private final KubernetesClient client;
  private final EventRecorder events;
  private final WaitMetrics waits;
  private final StatusKeeper<PodGroup, Decision.GroupReport> keeper;

  GroupStatuses(KubernetesClient client, Watches watches, EventRecorder events, WaitMetrics waits) {
    this.client = client;
    this.events = events;
    this.waits = waits;
    watches.of(PodGroup.class).listen(waits::note);
    keeper = new StatusKeeper<>("podgroup-status", watches.of(PodGroup.class), this::write);
  }

  void start(WriteOrder order) {
    keeper.start(order);
  }

  void show(Decision.GroupReport report) {
    if (!LoneGroups.isMadeUp(report.uid())) {
      keeper.show(Watch.key(report.group().namespace(), report.group().name()), report);
    }
  }

  private void write(PodGroup group, Decision.GroupReport report) {
    if (!report.uid().equals(group.getMetadata().getUid())) {
      return;
    }
    PodGroupStatus old = group.getStatus();
    PodGroupStatus next = statusAfter(old, report, StatusKeeper.now());
    Map<String, String> annotations = Metadata.annotations(group);
    MergePatch<PodGroup> patch =
        MergePatch.of(group)
            .change(old, next, "status")
            .change(
                annotations,
                Bookings.annotate(annotations, report.booking()),
                "metadata",
                "annotations");
    if (patch.isEmpty()) {
      return;
    }
    patch.ifUnchanged().apply(client);
    Reason reason = reasonOf(report);
    if (report.whole() && find(old, PodGroupCondition.SCHEDULED).isEmpty()) {
      events.normal(group, PodGroupCondition.SCHEDULED, "the gang's minimum is placed");
      waits.countPlaced(group);
    }
    if (reason != null
        && old.conditions().stream()
            .noneMatch(condition -> reason.message().equals(condition.message()))) {
      events.warning(group, PodGroupCondition.UNSCHEDULABLE, reason.message());
    }
  }

  /**
   * Unlike Volcano, this removes a condition that no longer holds. Other writers' conditions stay.
   */
  static PodGroupStatus statusAfter(PodGroupStatus old, Decision.GroupReport report, String now) {
    List<PodGroupCondition> conditions = new ArrayList<>(old.conditions());
    Reason reason = reasonOf(report);
    boolean stuck = reason != null && !report.whole();
    if (report.whole()) {
      put(
          conditions,
          condition(
              old,
              PodGroupCondition.SCHEDULED,
              SCHEDULED_REASON,
              reason == null ? null : reason.message(),
              now));
    } else if (stuck || report.phase() == GroupPhase.INQUEUE) {
      conditions.removeIf(condition -> PodGroupCondition.SCHEDULED.equals(condition.type()));
    }
    if (reason != null && stuck) {
      put(
          conditions,
          condition(
              old, PodGroupCondition.UNSCHEDULABLE, nameOf(reason.cause()), reason.message(), now));
    } else {
      conditions.removeIf(condition -> PodGroupCondition.UNSCHEDULABLE.equals(condition.type()));
    }
    return new PodGroupStatus(
        PodGroupStatus.Phase.valueOf(report.phase().name()),
        report.running(),
        report.succeeded(),
        report.failed(),
        conditions);
  }

  private static @Nullable Reason reasonOf(Decision.GroupReport report) {
    Reason reason = report.reason();
    // The reason of a gang that has evicted already names its nodes.
    return reason == null || reason.cause() == Reason.Cause.EVICTING
        ? reason
        : new Reason(reason.cause(), Bookings.explain(reason.message(), report.booking()));
  }

  private static String nameOf(Reason.Cause cause) {
    return switch (cause) {
      case MISSING_MEMBERS -> "NotEnoughTasks";
      case MISSING_TASK_MEMBERS -> "NotEnoughPodsOfTask";
      case HELD -> HubNames.HELD;
      case SET_UP, HINDERED_MEMBER, QUEUE_LIMIT, NO_ROOM, OUT_OF_TURN, EVICTING, VOLUMES ->
          "NotEnoughResources";
    };
  }

  private static PodGroupCondition condition(
      PodGroupStatus old, String type, String reason, @Nullable String message, String now) {
    Optional<PodGroupCondition> held = find(old, type);
    return new PodGroupCondition(
        type,
        "True",
        reason,
        message,
        held.map(PodGroupCondition::lastTransitionTime).orElse(now),
        held.map(PodGroupCondition::transitionId).orElse(null),
        held.map(PodGroupCondition::unknownFields).orElse(Map.of()));
  }

  private static Optional<PodGroupCondition> find(PodGroupStatus status, String type) {
    return status.conditions().stream()
        .filter(condition -> type.equals(condition.type()) && "True".equals(condition.status()))
        .findFirst();
  }

  private static void put(List<PodGroupCondition> conditions, PodGroupCondition next) {
    conditions.replaceAll(
        condition -> Objects.equals(condition.type(), next.type()) ? next : condition);
    if (!conditions.contains(next)) {
      conditions.add(next);
    }
  }
}
