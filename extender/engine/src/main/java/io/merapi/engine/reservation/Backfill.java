package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.state.State;
import java.util.List;

/**
 * Starts a gang where that delays no reservation, and failing that, where it may borrow or take.
 */
public final class Backfill {
  /** How an attempt ended. */
  public sealed interface Result {
    /** The pods hold their nodes, and are listed in the order of placing. */
    record Started(List<Pod> pods, List<Gang> lenders) implements Result {}

    /** There is no room, reserved or not. */
    record Missed(Outcome.Missed outcome) implements Result {}

    /** It could start by borrowing, which was not allowed this time. */
    record WouldBorrow() implements Result {}

    /** The room that it could use is this gang's. */
    record Barred(Reservation reservation) implements Result {}
  }

  private final State state;
  private final Reservations reservations;
  private final Outlook outlook;
  private final Precedence precedence;

  private final Rebuffs rebuffs;

  Backfill(State state, Reservations reservations, Outlook outlook, Precedence precedence) {
    this.state = state;
    this.reservations = reservations;
    this.outlook = outlook;
    this.precedence = precedence;
    this.rebuffs = new Rebuffs(reservations);
  }

  /** Call once the goal's own test has passed. */
  public Result start(Goal goal, Borrowing borrowing) {
    try (Trial trial = new Trial(state.cluster())) {
      return new Attempt(state, reservations, outlook, precedence, rebuffs, trial, goal)
          .run(borrowing);
    }
  }

  /** The same, but only in the caller's trial, which must be empty. */
  public Result rehearse(Trial trial, Goal goal) {
    return new Attempt(
            state, reservations, outlook, precedence, new Rebuffs(reservations), trial, goal)
        .rehearse();
  }

  /** Call when anything has changed. */
  public void forgetFailures() {
    rebuffs.forget();
  }

  /** Moves a planned member to another node, and not into reserved room. */
  public boolean move(Member member) {
    return Outlook.whileKeeping(
        reservations.allBut(member.gang()), () -> state.placer().move(member));
  }

  /** What of a node's free room evictions have made for some gang. */
  public Amounts claimedOn(Node node) {
    return Outlook.keptFor(
            reservations.all().stream()
                .filter(each -> each.isClaim() && each.nodes.contains(node))
                .toList())
        .getOrDefault(node, Amounts.NONE);
  }
}
