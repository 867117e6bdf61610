package io.merapi.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.scheduling.PodGroupCondition;
import io.merapi.api.scheduling.PodGroupStatus;
import io.merapi.engine.protocol.Booking;
import io.merapi.engine.protocol.Decision;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.GroupRef;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupStatusesTest {
  private static final PodGroupStatus NEW = new PodGroupStatus(null, 0, 0, 0, List.of());
  private static final Reason NO_ROOM = new Reason(Reason.Cause.NO_ROOM, "3 GPUs are free");

  @ParameterizedTest
  @CsvSource({
    "MISSING_MEMBERS,NotEnoughTasks",
    "MISSING_TASK_MEMBERS,NotEnoughPodsOfTask",
    "QUEUE_LIMIT,NotEnoughResources",
    "NO_ROOM,NotEnoughResources"
  })
  void aWaitingGangIsUnschedulableUnderVolcanosReason(Reason.Cause cause, String reason) {
    PodGroupStatus status = waiting(NEW, new Reason(cause, "why"), "noon");
    assertThat(status.phase()).isEqualTo(PodGroupStatus.Phase.INQUEUE);
    assertThat(status.conditions())
        .containsExactly(
            new PodGroupCondition("Unschedulable", "True", reason, "why", "noon", null, Map.of()));
  }

  @Test
  void aReservationEndsTheMessage() {
    var report =
        new Decision.GroupReport(
            new GroupRef("team", "gang"),
            "uid",
            GroupPhase.INQUEUE,
            0,
            0,
            0,
            false,
            NO_ROOM,
            new Booking(List.of("a", "b"), 60_000L));
    assertThat(GroupStatuses.statusAfter(NEW, report, "noon").conditions())
        .extracting(PodGroupCondition::message)
        .containsExactly(
            "3 GPUs are free; room is reserved for it on a, b,"
                + " and its estimated start is 1970-01-01T00:01:00Z");
  }

  @Test
  void theSameReportLaterChangesNothing() {
    PodGroupStatus waiting = waiting(NEW, NO_ROOM, "noon");
    assertThat(waiting(waiting, NO_ROOM, "night")).isEqualTo(waiting);
    PodGroupStatus running = running(waiting, null, "noon");
    assertThat(running(running, null, "night")).isEqualTo(running);
  }

  @Test
  void aNewMessageKeepsTheTimeOfTheTransition() {
    Reason next = new Reason(Reason.Cause.NO_ROOM, "4 GPUs are free");
    assertThat(waiting(waiting(NEW, NO_ROOM, "noon"), next, "night").conditions())
        .extracting(condition -> condition.message() + " at " + condition.lastTransitionTime())
        .containsExactly("4 GPUs are free at noon");
  }

  @Test
  void scheduledAndUnschedulableReplaceEachOther() {
    PodGroupStatus running = running(waiting(NEW, NO_ROOM, "noon"), null, "night");
    assertThat(running.conditions())
        .extracting(PodGroupCondition::type)
        .containsExactly("Scheduled");
    assertThat(List.of(running.running(), running.succeeded(), running.failed()))
        .containsExactly(3, 2, 1);
    assertThat(waiting(running, NO_ROOM, "dawn").conditions())
        .extracting(PodGroupCondition::type)
        .containsExactly("Unschedulable");
  }

  @Test
  void waitingExtrasLeaveTheGangScheduled() {
    assertThat(running(NEW, NO_ROOM, "noon").conditions())
        .extracting(condition -> condition.type() + ": " + condition.message())
        .containsExactly("Scheduled: 3 GPUs are free");
  }

  @Test
  void theConditionsAndFieldsOfOtherWritersStay() {
    var foreign = new PodGroupCondition("Audited", "True", null, null, "dawn", null, Map.of());
    var marked =
        new PodGroupCondition("Unschedulable", "True", "Old", "old", "dawn", "7", Map.of("x", 1));
    PodGroupStatus old = new PodGroupStatus(null, 0, 0, 0, List.of(foreign, marked));
    assertThat(waiting(old, NO_ROOM, "noon").conditions())
        .containsExactly(
            foreign,
            new PodGroupCondition(
                "Unschedulable",
                "True",
                "NotEnoughResources",
                NO_ROOM.message(),
                "dawn",
                "7",
                Map.of("x", 1)));
  }

  private static PodGroupStatus waiting(PodGroupStatus old, Reason reason, String now) {
    return GroupStatuses.statusAfter(old, report(GroupPhase.INQUEUE, false, reason), now);
  }

  private static PodGroupStatus running(PodGroupStatus old, Reason reason, String now) {
    return GroupStatuses.statusAfter(old, report(GroupPhase.RUNNING, true, reason), now);
  }

  private static Decision.GroupReport report(GroupPhase phase, boolean whole, Reason reason) {
    return new Decision.GroupReport(
        new GroupRef("team", "gang"), "uid", phase, 3, 2, 1, whole, reason, null);
  }
}
