package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.clearing.Spot;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.queue.Queue;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.Loan;
import io.merapi.engine.spec.TopologyWish;
import io.merapi.engine.state.State;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts a gang where that delays no reservation, and failing that, where it may borrow or take.
 */
public final class Backfill {
  /** How an attempt ended. */
  public sealed interface Result {
    /** The pods hold their nodes, and are listed in the order of placing. */
    record Started(List<Pod> pods) implements Result {}

    /** There is no room, reserved or not. */
    record Missed(Outcome.Missed outcome) implements Result {}

    /** It could start by borrowing, which was not allowed this time. */
    record WouldBorrow() implements Result {}

    /** The room that it could use is this gang's. */
    record Barred(Reservation reservation) implements Result {}
  }

  private record Likeness(
      Queue queue,
      List<Batch.Likeness> members,
      Quorum wanted,
      @Nullable TopologyWish topology,
      Amounts demand) {}

  private final State state;
  private final Reservations reservations;
  private final Outlook outlook;
  private final Precedence precedence;

  /** Finding that a gang is barred takes several searches, which a backlog of like gangs shares. */
  private final Map<Likeness, Map<Reservation, Precedence.Right>> barred = new HashMap<>();

  Backfill(State state, Reservations reservations, Outlook outlook, Precedence precedence) {
    this.state = state;
    this.reservations = reservations;
    this.outlook = outlook;
    this.precedence = precedence;
  }

  /** Call once the goal's own test has passed. */
  public Result start(Goal goal, boolean mayBorrow) {
    try (Trial trial = new Trial(state.cluster())) {
      return new Attempt(trial, goal).run(mayBorrow);
    }
  }

  /** Call when anything has changed. */
  public void forgetFailures() {
    barred.clear();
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

  private final class Attempt {
    private final Trial trial;
    private final Goal goal;
    private final boolean isClaimant;
    private final Map<Reservation, Precedence.Right> rights = new HashMap<>();
    private List<Reservation> hurt = List.of();
    private boolean isOnOwnSpots;

    Attempt(Trial trial, Goal goal) {
      this.trial = trial;
      this.goal = goal;
      this.isClaimant = reservations.isClaimant(goal.gang());
    }

    Result run(boolean mayBorrow) {
      isOnOwnSpots = isClaimant && takeOwnSpots(Reservation::isClaim);
      if (isOnOwnSpots) {
        return commit();
      }
      if (goal.placeMembers(trial) instanceof Outcome.Missed missed) {
        return new Result.Missed(missed);
      }
      Map<Reservation, Precedence.Right> earlier =
          barred.isEmpty() || !isLikeOthers() ? null : barred.get(likeness());
      if (earlier != null
          && earlier.entrySet().stream()
              .allMatch(each -> rightTo(each.getKey()) == each.getValue())) {
        return barredBy(earlier.keySet());
      }
      List<Spot> firstChoice = placed();
      hurt = outlook.hurtBy(trial, goal, firstChoice);
      if (hurt.isEmpty()) {
        return commit();
      }
      List<Reservation> inTheWay = hurt;
      if (placeBeside(_ -> true) || takeOwnSpots(_ -> true) || shiftThoseHurtBy(firstChoice)) {
        return commit();
      }
      if (placeSparing(firstChoice, other -> rightTo(other) != Precedence.Right.TAKE)) {
        return commit();
      }
      if (placeSparing(firstChoice, other -> rightTo(other) == Precedence.Right.NONE)) {
        return mayBorrow || isClaimant ? commit() : new Result.WouldBorrow();
      }
      Map<Reservation, Precedence.Right> all = new LinkedHashMap<>();
      Stream.concat(inTheWay.stream(), reservations.allBut(goal.gang()).stream())
          .forEach(other -> all.put(other, rightTo(other)));
      if (isLikeOthers()) {
        barred.put(likeness(), all);
      }
      return barredBy(all.keySet());
    }

    private Result barredBy(Collection<Reservation> others) {
      return new Result.Barred(
          others.stream()
              .filter(other -> rightTo(other) == Precedence.Right.NONE)
              .findFirst()
              .orElseThrow());
    }

    private boolean isLikeOthers() {
      return goal.gang().live() == 0
          && reservations.of(goal.gang()) == null
          && goal.isIndependent();
    }

    private Likeness likeness() {
      return new Likeness(
          goal.queue(),
          goal.members().stream().map(Batch.Likeness::of).toList(),
          goal.gang().shortfall(),
          goal.gang().topology(),
          goal.demand());
    }

    /**
     * A reservation's spots are known to suit its neighbours, and a search for mixed pods may miss
     * them.
     */
    private boolean takeOwnSpots(Predicate<Reservation> spared) {
      Reservation own = reservations.of(goal.gang());
      if (own == null) {
        return false;
      }
      trial.undoTo(0);
      List<Spot> spots =
          own.spots.stream()
              .filter(
                  spot -> !goal.isSurplus() || goal.members().getFirst().pod().equals(spot.pod()))
              .toList();
      if (spots.isEmpty() || !goal.canTake(trial, spots)) {
        return false;
      }
      place(spots);
      if (hurt.stream().anyMatch(spared)) {
        trial.undoTo(0);
        return false;
      }
      return true;
    }

    private boolean placeSparing(List<Spot> firstChoice, Predicate<Reservation> spared) {
      place(firstChoice);
      return hurt.stream().noneMatch(spared) || placeBeside(spared);
    }

    private void place(List<Spot> spots) {
      trial.undoTo(0);
      spots.forEach(spot -> trial.place(spot.pod(), spot.node()));
      hurt = outlook.hurtBy(trial, goal, spots);
    }

    /**
     * Keeping amounts free settles most cases. Ports and affinity may need the nodes left alone.
     */
    private boolean placeBeside(Predicate<Reservation> spared) {
      List<Reservation> kept = reservations.allBut(goal.gang()).stream().filter(spared).toList();
      Supplier<Boolean> search =
          () -> {
            trial.undoTo(0);
            return goal.placeMembers(trial) instanceof Outcome.Placed;
          };
      return Outlook.whileKeeping(kept, search)
          && (spares(spared) || (Outlook.whileClosing(kept, search) && spares(spared)));
    }

    private boolean spares(Predicate<Reservation> spared) {
      hurt = outlook.hurtBy(trial, goal, placed());
      return hurt.stream().noneMatch(spared);
    }

    /** A holder loses nothing if the same pods' going opens other spots for it. */
    private boolean shiftThoseHurtBy(List<Spot> choice) {
      place(choice);
      if (hurt.stream().anyMatch(Reservation::isClaim)) {
        return false;
      }
      Map<Reservation, List<Spot>> before = new LinkedHashMap<>();
      for (Reservation other : hurt) {
        List<Spot> spots = outlook.findOtherSpots(trial, other);
        if (spots == null) {
          before.forEach(Reservation::moveTo);
          return false;
        }
        before.put(other, other.spots);
        other.moveTo(spots);
      }
      reservations.noteChange();
      hurt = List.of();
      return true;
    }

    private Precedence.Right rightTo(Reservation other) {
      Precedence.Right right = rights.computeIfAbsent(other, _ -> precedence.rightOf(goal, other));
      return right == Precedence.Right.NONE && isOnOwnSpots ? Precedence.Right.TAKE : right;
    }

    private List<Spot> placed() {
      return Spot.of(trial.placedSince(0));
    }

    /** A holder whose room is taken outright finds that out on its next turn, and reserves anew. */
    private Result commit() {
      List<Pod> pods = trial.placedSince(0);
      List<Reservation> lenders =
          hurt.stream().filter(other -> rightTo(other) != Precedence.Right.TAKE).toList();
      trial.commit();
      Set<Loan> loans = new HashSet<>();
      for (Reservation lender : lenders) {
        loans.add(
            new Loan(
                Objects.requireNonNull(lender.gang().spec()).uid(),
                rightTo(lender) == Precedence.Right.BORROW_UNTIL_DONE));
        pods.forEach(lender::await);
        lender.isFirm = true;
      }
      for (Pod pod : pods) {
        Member member = Objects.requireNonNull(state.gangs().memberOf(pod));
        member.planLoans(Set.copyOf(loans));
        member.setbacks().notePlan(isClaimant);
      }
      return new Result.Started(pods);
    }
  }
}
