package io.merapi.engine.planner;

import io.merapi.engine.gang.Member;
import io.merapi.engine.protocol.Reason;
import io.merapi.engine.queue.Queue;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Why a gang waits, and what would help. The words can be costly, so they are made only on demand,
 * which must be before anything else changes.
 *
 * @param triggers beyond changes to the gang itself, to queues and to HyperNodes
 * @param memberMessage a member's own reason, where it is not the gang's
 * @param mayReserve whether it could take a reservation, even one that another gang has just made
 */
record Wait(
    Reason.Cause cause,
    Set<Trigger> triggers,
    Supplier<String> message,
    Function<Member, Optional<String>> memberMessage,
    BooleanSupplier mayReserve) {
  static final Wait NO_ALLOCATION =
      of(Reason.Cause.SET_UP, "the scheduler configuration has no allocate action");

  static final Wait HELD =
      of(Reason.Cause.HELD, "the gang has its room, and waits for the other parts of its HyperJob");

  Wait(Reason.Cause cause, Set<Trigger> triggers, Supplier<String> message) {
    this(cause, triggers, message, _ -> Optional.empty(), () -> false);
  }

  Wait alsoAfter(Trigger trigger) {
    Set<Trigger> all = new LinkedHashSet<>(triggers);
    all.add(trigger);
    return new Wait(cause, all, message, memberMessage, mayReserve);
  }

  Wait reservingIf(BooleanSupplier isItsTurn) {
    return new Wait(cause, triggers, message, memberMessage, isItsTurn);
  }

  /** The same wait, with a closing clause unless it has that already. */
  Wait followedBy(String clause) {
    UnaryOperator<String> extend = words -> words.endsWith(clause) ? words : words + clause;
    return new Wait(
        cause,
        triggers,
        () -> extend.apply(message.get()),
        member -> memberMessage.apply(member).map(extend),
        mayReserve);
  }

  static Wait heldBackIn(Queue fifo) {
    return of(
        Reason.Cause.OUT_OF_TURN,
        "queue %s is FIFO, and a gang ahead of this one still waits".formatted(fifo.name()));
  }

  static Wait of(Reason.Cause cause, String message) {
    return new Wait(cause, Set.of(), () -> message);
  }
}
