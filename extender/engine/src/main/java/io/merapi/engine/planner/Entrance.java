package io.merapi.engine.planner;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.queue.Overrun;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.spec.GroupPhase;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides whether a gang that is Pending becomes Inqueue. */
final class Entrance {
  private final State state;
  private final Admission admission;
  private final Previews previews;
  private final Newcomers newcomers;
  private final Backlog backlog;
  private final Tickets tickets;
  private final Contest contest;

  Entrance(
      State state,
      Admission admission,
      Previews previews,
      Newcomers newcomers,
      Backlog backlog,
      Tickets tickets,
      Contest contest) {
    this.state = state;
    this.admission = admission;
    this.previews = previews;
    this.newcomers = newcomers;
    this.backlog = backlog;
    this.tickets = tickets;
    this.contest = contest;
  }

  /** Null if the gang may go on to be placed, or else why not. */
  @Nullable Wait check(Gang gang, Alarm alarm) {
    Wait wait = admission.checkSetUp(gang);
    wait = wait != null ? wait : previews.check(gang, alarm);
    if (wait != null) {
      return wait;
    }
    Queue queue = Objects.requireNonNull(gang.queue());
    if (backlog.isHeldBack(gang) && !contest.hasRoomMade(gang)) {
      return Wait.heldBackIn(queue);
    }
    if (gang.phase() != GroupPhase.PENDING) {
      return null;
    }
    String refusal = state.policy().refusalOf(Objects.requireNonNull(gang.spec()));
    if (refusal != null) {
      return Wait.of(Reason.Cause.SET_UP, refusal);
    }
    boolean hasItsPods = !gang.lacksPods();
    if (state.policy().has(Policy.Feature.ADMISSION)) {
      wait =
          hasItsPods ? admission.checkAdmission(gang, queue) : checkWithoutPods(gang, queue, alarm);
    }
    if (wait == null) {
      gang.setPhase(GroupPhase.INQUEUE);
      newcomers.noteAdmission(gang);
    }
    // A gang that has its pods can evict or reserve its way past the limit, and is admitted then.
    return hasItsPods && wait != null && wait.cause() == Reason.Cause.QUEUE_LIMIT ? null : wait;
  }

  private @Nullable Wait checkWithoutPods(Gang gang, Queue queue, Alarm alarm) {
    Wait beyondQuota = newcomers.checkQuotas(gang);
    if (beyondQuota != null) {
      return beyondQuota;
    }
    Wait wait = checkRoom(gang, queue);
    if (wait == null) {
      return null;
    }
    if (Hopes.isHopeless(gang, queue, state)) {
      return wait.alsoAfter(new Trigger.NodesChanged());
    }
    Goal goal =
        new Goal(state, gang, List.of(), gang.shortfall(), () -> checkRoom(gang, queue) == null);
    if (backlog.wasOvertaken(gang) || contest.couldEvictFor(goal, alarm)) {
      return null;
    }
    Overrun overrun = state.queues().findOverrunBesidePromises(queue, gang.unmetMinResources());
    backlog.watchForOvertaking(
        gang,
        Objects.requireNonNullElse(
            overrun == null ? null : overrun.queue(), state.queues().root()));
    return contest.watchForVictims(goal, wait);
  }

  private @Nullable Wait checkRoom(Gang gang, Queue queue) {
    Wait wait = admission.checkAdmission(gang, queue);
    return wait != null || tickets.isOverdue(gang) ? wait : newcomers.checkOvercommit(gang);
  }
}
