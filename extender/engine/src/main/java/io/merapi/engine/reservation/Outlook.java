package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.device.CardLoads;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.resource.Tally;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks ahead to when the awaited pods have gone, to see whether a reservation can then be taken
 * up.
 */
final class Outlook {
  private final Reservations reservations;
  private final Forecast forecast;

  Outlook(Reservations reservations, Forecast forecast) {
    this.reservations = reservations;
    this.forecast = forecast;
  }

  boolean holds(Trial trial, Reservation reservation) {
    return holdsBeside(respectedBy(reservation), trial, reservation);
  }

  /**
   * Whether a new reservation and these would all hold. The search for spots can overlook a total,
   * as it sees neither their minResources nor by how much their spots over-commit a node.
   */
  boolean canJoin(List<Reservation> others, Trial trial, Reservation newcomer) {
    return holdsBeside(others, trial, newcomer)
        && others.stream()
            .filter(other -> !other.isClaim())
            .allMatch(other ->
                holdsBeside(
                    Stream.concat(others.stream(), Stream.of(newcomer))
                        .filter(each -> !each.equals(other))
                        .toList(),
                    trial,
                    other));
  }

  /**
   * It must hold alone too. Room that only a neighbour waits for may come later than its own, and
   * counting on that would delay it unseen.
   */
  private boolean holdsBeside(List<Reservation> others, Trial trial, Reservation reservation) {
    List<Reservation> neighbours =
        others.stream()
            .filter(other -> reservation.isWithinReachOf(other.goal.queue(), other.nodes))
            .toList();
    int mark = trial.mark();
    reservation.liftAwaited(trial);
    boolean holds = reservation.goal.canTake(trial, reservation.spots);
    if (holds && !neighbours.isEmpty()) {
      neighbours.forEach(other -> other.liftAwaited(trial));
      neighbours.forEach(other -> other.occupy(trial));
      holds = reservation.goal.canTake(trial, reservation.spots);
    }
    trial.undoTo(mark);
    return holds;
  }

  /** Other spots that the same pods' going would open, or null. */
  @Nullable List<Spot> findOtherSpots(Trial trial, Reservation reservation) {
    Reservation moved = moveWithin(trial, reservation, List.of());
    return moved == null ? null : moved.spots;
  }

  /** The same, where it may also wait for other pods that are expected to end in time. */
  @Nullable Reservation findOtherRoom(Trial trial, Reservation reservation) {
    return moveWithin(trial, reservation, forecast.othersEndingInTime(reservation));
  }

  private @Nullable Reservation moveWithin(Trial trial, Reservation reservation, List<Pod> more) {
    int mark = trial.mark();
    List<Reservation> others = respectedBy(reservation);
    reservation.liftAwaited(trial);
    more.forEach(trial::lift);
    others.forEach(other -> other.occupy(trial));
    List<Spot> spots = reservation.goal.findSpots(trial);
    trial.undoTo(mark);
    if (spots == null) {
      return null;
    }
    Reservation moved =
        new Reservation(reservation.kind, reservation.goal, spots, reservation.awaited());
    more.stream().filter(pod -> moved.nodes.contains(pod.node())).forEach(moved::await);
    return holds(trial, moved) ? moved : null;
  }

  /** The reservations of others that these pods, which are placed in the trial, would spoil. */
  List<Reservation> hurtBy(Trial trial, Goal goal, List<Spot> placed) {
    Set<Node> nodes = placed.stream().map(Spot::node).collect(Collectors.toSet());
    return reservations.allBut(goal.gang()).stream()
        .filter(reservation ->
            reservation.isWithinReachOf(goal.queue(), nodes) && !holds(trial, reservation))
        .toList();
  }

  /**
   * Does some work while the nodes keep free what these reservations need beyond the pods they
   * await.
   */
  static <T> T whileKeeping(Collection<Reservation> kept, Supplier<T> work) {
    Map<Node, CardLoads> cards = cardsKeptFor(kept);
    cards.forEach((node, loads) -> node.cards().keep(loads));
    try {
      return whileKeeping(keptFor(kept), work);
    } finally {
      cards.keySet().forEach(node -> node.cards().keep(null));
    }
  }

  /** Does some work while the nodes of these reservations take no pod at all. */
  static <T> T whileClosing(Collection<Reservation> kept, Supplier<T> work) {
    Map<Node, Amounts> amounts = new HashMap<>();
    kept.forEach(
        reservation -> reservation.nodes.forEach(node -> amounts.put(node, node.allocatable())));
    return whileKeeping(amounts, work);
  }

  private static <T> T whileKeeping(Map<Node, Amounts> amounts, Supplier<T> work) {
    amounts.forEach(Node::keep);
    try {
      return work.get();
    } finally {
      amounts.keySet().forEach(node -> node.keep(Amounts.NONE));
    }
  }

  static Map<Node, Amounts> keptFor(Collection<Reservation> kept) {
    Map<Pod, Node> awaited = new HashMap<>();
    Map<Node, Amounts> needed = new HashMap<>();
    for (Reservation reservation : kept) {
      awaited.putAll(reservation.awaited);
      reservation.spots.forEach(spot ->
          needed.merge(spot.node(), spot.amounts(), (sum, request) -> sum.plus(request, 1)));
    }
    Map<Node, Tally> returning = new HashMap<>();
    awaited.forEach((pod, node) ->
        returning
            .computeIfAbsent(node, _ -> new Tally())
            .add(pod.held(), node.equals(pod.node()) ? 1 : 0));
    needed.replaceAll((node, amounts) -> amounts.beyond(returning.getOrDefault(node, new Tally())));
    return needed;
  }

  private static Map<Node, CardLoads> cardsKeptFor(Collection<Reservation> kept) {
    Map<Node, CardLoads> needed = new HashMap<>();
    kept.stream()
        .flatMap(reservation -> reservation.spots.stream())
        .filter(spot -> !spot.grant().isEmpty())
        .forEach(spot ->
            needed.computeIfAbsent(spot.node(), _ -> new CardLoads()).count(spot.grant(), 1));
    if (!needed.isEmpty()) {
      kept.stream()
          .flatMap(reservation -> reservation.awaited().stream())
          .distinct()
          .forEach(pod ->
              Optional.ofNullable(needed.get(pod.node()))
                  .ifPresent(loads -> loads.count(pod.grant(), -1)));
    }
    return needed;
  }

  /** A claim comes before all that merely wait, unless it is only going to borrow from them. */
  private List<Reservation> respectedBy(Reservation reservation) {
    return reservations.allBut(reservation.gang()).stream()
        .filter(other ->
            (other.isClaim() || !reservation.isClaim())
                && !other.lenders.contains(reservation.gang()))
        // A gang that is being placed in this very trial needs its spots no longer.
        .filter(other -> other.spots.stream().allMatch(spot -> spot.pod().node() == null))
        .toList();
  }
}
