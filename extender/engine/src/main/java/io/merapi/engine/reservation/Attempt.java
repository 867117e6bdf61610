package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Member;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.reservation.Backfill.Result;
import io.merapi.engine.spec.Loan;
import io.merapi.engine.state.State;
import java.util.ArrayList;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One try at starting a goal beside the reservations of others, the gentlest way first. */
final class Attempt {
  private final State state;
  private final Reservations reservations;
  private final Outlook outlook;
  private final Precedence precedence;
  private final Rebuffs rebuffs;
  private final Trial trial;
  private final Goal goal;
  private final boolean isClaimant;
  private final Map<Reservation, Precedence.Right> rights = new HashMap<>();

  /** What undoes each shift of another's reservation. */
  private final List<Runnable> shifts = new ArrayList<>();

  private List<Reservation> hurt = List.of();
  private boolean isOnOwnSpots;

  Attempt(
      State state,
      Reservations reservations,
      Outlook outlook,
      Precedence precedence,
      Rebuffs rebuffs,
      Trial trial,
      Goal goal) {
    this.state = state;
    this.reservations = reservations;
    this.outlook = outlook;
    this.precedence = precedence;
    this.rebuffs = rebuffs;
    this.trial = trial;
    this.goal = goal;
    this.isClaimant = reservations.isClaimant(goal.gang());
  }

  Result run(Borrowing borrowing) {
    Result failure = search(borrowing);
    return failure == null ? commit() : failure;
  }

  /** Leaves the pods placed in the trial if they could start, and every reservation as it was. */
  Result rehearse() {
    Result failure = search(Borrowing.ANY);
    shifts.reversed().forEach(Runnable::run);
    return failure == null
        ? new Result.Started(
            trial.placedSince(0), lenders().stream().map(Reservation::gang).toList())
        : failure;
  }

  /** Null once the pods are placed in the trial. */
  private @Nullable Result search(Borrowing borrowing) {
    isOnOwnSpots = isClaimant && takeOwnSpots(Reservation::isClaim);
    if (isOnOwnSpots) {
      return null;
    }
    Reservation own = reservations.of(goal.gang());
    if (own != null && own.isLanding && !own.awaited.isEmpty()) {
      return new Result.Barred(own);
    }
    if (goal.placeMembers(trial) instanceof Outcome.Missed missed) {
      return new Result.Missed(missed);
    }
    Map<Reservation, Precedence.Right> earlier = rebuffs.ofOneLike(goal);
    if (earlier != null
        && earlier.entrySet().stream()
            .allMatch(each -> rightTo(each.getKey()) == each.getValue())) {
      return barredBy(earlier.keySet());
    }
    List<Spot> firstChoice = placed();
    hurt = outlook.hurtBy(trial, goal, firstChoice);
    List<Reservation> inTheWay = hurt;
    if (hurt.isEmpty()
        || placeBeside(_ -> true)
        || takeOwnSpots(_ -> true)
        || shiftThoseHurtBy(firstChoice, inTheWay)
        || placeSparing(firstChoice, inTheWay, other -> rightTo(other) != Precedence.Right.TAKE)) {
      return null;
    }
    if (placeSparing(firstChoice, inTheWay, other -> rightTo(other) == Precedence.Right.NONE)) {
      return isClaimant || allows(borrowing) ? null : new Result.WouldBorrow();
    }
    Map<Reservation, Precedence.Right> all = new LinkedHashMap<>();
    Stream.concat(inTheWay.stream(), reservations.allBut(goal.gang()).stream())
        .forEach(other -> all.put(other, rightTo(other)));
    rebuffs.note(goal, all);
    return barredBy(all.keySet());
  }

  private boolean allows(Borrowing borrowing) {
    return borrowing == Borrowing.ANY
        || (borrowing == Borrowing.TIMED
            && hurt.stream()
                .noneMatch(each -> rightTo(each) == Precedence.Right.BORROW_UNTIL_RECALLED));
  }

  private Result barredBy(Collection<Reservation> others) {
    return new Result.Barred(
        others.stream()
            .filter(other -> rightTo(other) == Precedence.Right.NONE)
            .findFirst()
            .orElseThrow());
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
    Set<Pod> pods = goal.members().stream().map(Member::pod).collect(Collectors.toSet());
    List<Spot> spots =
        own.spots.stream().filter(spot -> !goal.isSurplus() || pods.contains(spot.pod())).toList();
    if ((goal.isSurplus() && spots.size() < pods.size()) || !goal.canTake(trial, spots)) {
      return false;
    }
    place(spots);
    if (hurt.stream().anyMatch(spared)) {
      trial.undoTo(0);
      return false;
    }
    return true;
  }

  /** Call only once sparing them all has failed. */
  private boolean placeSparing(
      List<Spot> firstChoice, List<Reservation> inTheWay, Predicate<Reservation> spared) {
    if (inTheWay.stream().noneMatch(spared)) {
      placeAgain(firstChoice, inTheWay);
      return true;
    }
    return !reservations.allBut(goal.gang()).stream().allMatch(spared) && placeBeside(spared);
  }

  private void placeAgain(List<Spot> spots, List<Reservation> inTheWay) {
    trial.undoTo(0);
    spots.forEach(spot -> trial.place(spot.withFreshForecast()));
    hurt = inTheWay;
  }

  private void place(List<Spot> spots) {
    placeAgain(spots, List.of());
    hurt = outlook.hurtBy(trial, goal, spots);
  }

  /** Keeping amounts free settles most cases. Ports and affinity may need the nodes left alone. */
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

  /** A holder loses nothing if other spots are open to it by the same time. */
  private boolean shiftThoseHurtBy(List<Spot> choice, List<Reservation> inTheWay) {
    if (inTheWay.stream().anyMatch(Reservation::isClaim)) {
      return false;
    }
    placeAgain(choice, inTheWay);
    for (Reservation other : inTheWay) {
      Reservation moved = outlook.findOtherRoom(trial, other);
      if (moved == null) {
        shifts.reversed().forEach(Runnable::run);
        shifts.clear();
        return false;
      }
      shifts.add(other.shiftTo(moved));
    }
    hurt = List.of();
    return true;
  }

  private Precedence.Right rightTo(Reservation other) {
    Precedence.Right right = rights.computeIfAbsent(other, _ -> precedence.rightOf(goal, other));
    return switch (right) {
      case NONE -> isOnOwnSpots ? Precedence.Right.TAKE : right;
      case BORROW_UNTIL_RECALLED -> rightToRecallableRoomOf(other);
      case TAKE, BORROW_UNTIL_DONE -> right;
    };
  }

  /**
   * Victims have paid for a claim's room. Its holder does not leave that to borrow other room, nor
   * owe it to a gang that has gained a right only through their going.
   */
  private Precedence.Right rightToRecallableRoomOf(Reservation other) {
    Reservation own = reservations.of(goal.gang());
    if (own == null || !own.isClaim() || (isOnOwnSpots && own.lenders.contains(other.gang()))) {
      return Precedence.Right.BORROW_UNTIL_RECALLED;
    }
    return isOnOwnSpots ? Precedence.Right.TAKE : Precedence.Right.NONE;
  }

  private List<Spot> placed() {
    return Spot.of(trial.placedSince(0));
  }

  /** A holder whose room is taken outright finds that out on its next turn, and reserves anew. */
  private Result commit() {
    List<Pod> pods = trial.placedSince(0);
    List<Reservation> lenders = lenders();
    trial.commit();
    if (!shifts.isEmpty()) {
      reservations.noteChange();
    }
    if (goal.estimate() != null) {
      reservations.allBut(goal.gang()).forEach(other -> other.notePasserBy(goal.gang()));
    }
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
    return new Result.Started(pods, lenders.stream().map(Reservation::gang).toList());
  }

  private List<Reservation> lenders() {
    return hurt.stream().filter(other -> rightTo(other) != Precedence.Right.TAKE).toList();
  }
}
