package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.eviction.Choice;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Selections;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.state.State;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every reservation. A gang has at most one. */
public final class Reservations {
  private final State state;
  private final Map<Gang, Reservation> byGang = new LinkedHashMap<>();

  /** Gangs that have lost one through no other gang's right, and go early to make it again. */
  private final Map<Gang, Reservation.Kind> lapsed = new HashMap<>();

  /** Gangs that have had to yield one since the cluster last changed. */
  private final Set<Gang> outranked = new HashSet<>();

  private @Nullable Gang overlooked;
  private boolean hasChanged;

  public Reservations(State state) {
    this.state = state;
  }

  public @Nullable Reservation of(Gang gang) {
    return byGang.get(gang);
  }

  /** Whether evictions have made room for the gang, or were doing so until just now. */
  public boolean isClaimant(Gang gang) {
    Reservation held = byGang.get(gang);
    return held == null ? lapsed.get(gang) == Reservation.Kind.CLAIM : held.isClaim();
  }

  /**
   * Whether the pod is in the way of the gang's claim, or of one that has taken that over by
   * priority.
   */
  public boolean isClaimedFor(Gang gang, Pod pod) {
    return byGang.values().stream()
        .filter(each -> each.isClaim() && each.awaited.containsKey(pod))
        .map(Reservation::gang)
        .anyMatch(holder ->
            holder.equals(gang)
                || (Objects.equals(holder.queue(), gang.queue())
                    && holder.priority() > gang.priority()));
  }

  /**
   * Whether another gang of its queue, and no younger, has one that is no claim, and it has none.
   */
  public boolean haveOneOfAnElder(Gang gang) {
    GroupSpec spec = gang.spec();
    if (spec == null || byGang.containsKey(gang)) {
      return false;
    }
    for (Reservation each : byGang.values()) {
      GroupSpec holder = each.gang().spec();
      if (!each.isClaim()
          && holder != null
          && holder.queue().equals(spec.queue())
          && holder.createdAt() <= spec.createdAt()) {
        return true;
      }
    }
    return false;
  }

  /** Answers a question while the gang's own reservation keeps nobody from anything. */
  public <T> T overlooking(@Nullable Gang gang, Supplier<T> question) {
    overlooked = gang;
    try {
      return question.get();
    } finally {
      overlooked = null;
    }
  }

  public boolean hasLapsedFor(Gang gang) {
    return lapsed.containsKey(gang);
  }

  /** Notes that the gang had a reservation under an earlier process. */
  public void restore(Gang gang) {
    lapsed.putIfAbsent(gang, Reservation.Kind.ROOM);
  }

  /** Call at the end of the gang's turn. */
  public void forgetLapse(Gang gang) {
    lapsed.remove(gang);
  }

  public boolean hasChanged() {
    return hasChanged;
  }

  /** Returns whether any has come, gone or moved since the last call. */
  public boolean takeChange() {
    boolean changed = hasChanged;
    hasChanged = false;
    return changed;
  }

  public void release(Gang gang) {
    Reservation old = byGang.remove(gang);
    if (old != null) {
      count(old, -1);
    }
  }

  /**
   * Lets go of pods that have left, and of reservations whose gangs or nodes are no longer there.
   */
  public void review() {
    outranked.clear();
    for (Reservation reservation : List.copyOf(byGang.values())) {
      reservation.hasSeenAPodGo |=
          reservation
              .awaited
              .entrySet()
              .removeIf(pod -> !pod.getValue().equals(pod.getKey().node()));
      review(reservation);
    }
  }

  /**
   * Drops the spots of surplus members that no longer wait, and a minimum that no longer is one.
   */
  public void review(Reservation reservation) {
    List<Spot> usable =
        reservation.spots.stream().filter(spot -> isUsable(spot, reservation.gang())).toList();
    if (usable.isEmpty() || !isStillWanted(reservation.goal, usable)) {
      lapse(reservation);
    } else if (usable.size() < reservation.spots.size()) {
      move(reservation, usable);
    }
  }

  Collection<Reservation> all() {
    return byGang.values();
  }

  public List<String> nodeNames() {
    return all().stream().flatMap(reservation -> reservation.nodeNames().stream()).toList();
  }

  List<Reservation> allBut(Gang gang) {
    return byGang.values().stream()
        .filter(reservation ->
            !reservation.gang().equals(gang) && !reservation.gang().equals(overlooked))
        .toList();
  }

  void put(Reservation reservation) {
    release(reservation.gang());
    byGang.put(reservation.gang(), reservation);
    count(reservation, 1);
  }

  void move(Reservation reservation, List<Spot> spots) {
    count(reservation, -1);
    reservation.moveTo(spots);
    count(reservation, 1);
  }

  void lapse(Reservation reservation) {
    release(reservation.gang());
    if (reservation.isClaim() || reservation.isFirm) {
      lapsed.put(reservation.gang(), reservation.kind);
    }
  }

  /** Searches as if these reservations were not there. */
  @Nullable Choice without(List<Reservation> hidden, Supplier<@Nullable Choice> search) {
    boolean hadChanged = hasChanged;
    hidden.forEach(reservation -> release(reservation.gang()));
    Choice result = search.get();
    hidden.forEach(this::put);
    hasChanged = hadChanged;
    return result;
  }

  void takeAway(Reservation reservation) {
    release(reservation.gang());
    outranked.add(reservation.gang());
  }

  boolean isOutranked(Gang gang) {
    return outranked.contains(gang);
  }

  void noteChange() {
    hasChanged = true;
  }

  /**
   * A claim counts toward its queue's share at once, or a second could be made on the same right.
   */
  private void count(Reservation reservation, int sign) {
    hasChanged = true;
    if (reservation.isClaim()) {
      if (sign > 0) {
        reservation.claimed = Spot.demandOf(reservation.spots);
        reservation.beyondRequests = Spot.beyondRequests(reservation.spots);
      }
      reservation.gang().setClaimedNodes(sign > 0 ? reservation.nodes : Set.of());
      reservation.gang().stand(reservation.claimed, sign);
      state.askMore(reservation.gang(), reservation.beyondRequests, sign);
    }
  }

  private boolean isUsable(Spot spot, Gang gang) {
    Member member = state.gangs().memberOf(spot.pod());
    return spot.node().spec() != null
        && member != null
        && member.pod().equals(spot.pod())
        && member.gang().equals(gang)
        && member.isWaiting()
        && member.hindrance(state.now()) == null;
  }

  private boolean isStillWanted(Goal goal, List<Spot> spots) {
    Gang gang = goal.gang();
    if (gang.spec() == null || goal.isSurplus()) {
      return gang.spec() != null && gang.shortfall().isEmpty();
    }
    List<Member> members =
        spots.stream()
            .map(spot -> Objects.requireNonNull(state.gangs().memberOf(spot.pod())))
            .toList();
    List<Batch> needed =
        Selections.firstOf(
            Batch.group(gang.subGroups().completableAmong(members)), gang.shortfall());
    return needed != null && Batch.countPods(needed) == spots.size();
  }
}
