package io.merapi.engine.defragmentation;

import io.merapi.engine.clearing.Clearing;
import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.eviction.Movables;
import io.merapi.engine.eviction.Victim;
import io.merapi.engine.placement.Outcome;
import io.merapi.engine.reservation.Relocations;
import io.merapi.engine.spec.Successors;
import io.merapi.engine.state.State;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One search for moves. A gang that finds no room displaces others, which then look for room in the
 * same way, until all are housed or too many pods would move.
 */
final class Repacking {
  /** In placements and looks at nodes: some tens of milliseconds. */
  private static final int MOST_EFFORT = 100_000;

  private static final int EFFORT_OF_A_PLACEMENT = 100;
  private static final int MOST_SETS_FOR_A_GOAL = 12;

  /** The goal of its landing is a draft's. */
  record Move(Victim unit, Relocations.Landing landing) {}

  /**
   * Its drafts are the caller's to keep or discard.
   *
   * @param start of the gang that waits, if there is one
   */
  record Plan(Relocations.@Nullable Landing start, List<Move> moves) {
    List<Victim> units() {
      return moves.stream().map(Move::unit).toList();
    }

    List<Relocations.Landing> landings() {
      return Stream.concat(Stream.ofNullable(start), moves.stream().map(Move::landing)).toList();
    }

    SequencedMap<Victim, List<String>> destinations() {
      SequencedMap<Victim, List<String>> names = new LinkedHashMap<>();
      moves.forEach(move ->
          names.put(
              move.unit(),
              move.landing().spots().stream().map(spot -> spot.node().name()).distinct().toList()));
      return names;
    }
  }

  /** With no unit, it is the gang that waits. */
  private record Seeker(Goal goal, @Nullable Victim unit) {}

  private final State state;
  private final Drafts drafts;
  private final Openings openings;
  private final Trial trial;
  private final List<Victim> lifted = new ArrayList<>();
  private final SequencedMap<Seeker, List<Spot>> housed = new LinkedHashMap<>();
  private int effort;

  Repacking(State state, Movables movables, Successors successors) {
    this.state = state;
    drafts = new Drafts(state, successors);
    trial = new Trial(state.cluster());
    openings = new Openings(state, movables, drafts::isPossibleFor, trial, work -> effort += work);
  }

  /** The fewest moves that let the goal start, or null. */
  @Nullable Plan toStart(Goal goal, int mostPods) {
    boolean isFound = false;
    for (int pods = 1; pods <= mostPods && !isFound; pods++) {
      isFound = makeRoom(new Seeker(goal, null), List.of(), pods);
    }
    return finish(isFound);
  }

  boolean mayMove(List<Victim> units) {
    return units.stream().allMatch(drafts::isPossibleFor);
  }

  /** Call before each try at one, as closing the idle nodes for it is effort too. */
  boolean mayMove(Clearance target) {
    boolean isPossible = mayMove(target.units());
    effort += target.units().size() + (isPossible ? target.idle().size() : 0);
    return isPossible;
  }

  /** New places for these, with nobody else moved, or null. */
  @Nullable Plan toMove(List<Victim> units) {
    return finish(displace(units, List.of(), 0));
  }

  boolean isSpent() {
    return effort > MOST_EFFORT;
  }

  private @Nullable Plan finish(boolean isFound) {
    trial.undoTo(0);
    Relocations.Landing start = null;
    List<Move> moves = new ArrayList<>();
    for (Map.Entry<Seeker, List<Spot>> entry : housed.entrySet()) {
      Relocations.Landing landing =
          new Relocations.Landing(entry.getKey().goal(), entry.getValue());
      Victim unit = entry.getKey().unit();
      if (unit == null) {
        start = landing;
      } else {
        moves.add(new Move(unit, landing));
      }
    }
    housed.clear();
    lifted.clear();
    return isFound ? new Plan(start, moves) : null;
  }

  /** Like those below, it changes nothing unless it succeeds. */
  private boolean house(List<Seeker> seekers, int podsLeft) {
    if (seekers.isEmpty()) {
      return true;
    }
    Seeker first = seekers.getFirst();
    List<Seeker> rest = seekers.subList(1, seekers.size());
    int mark = trial.mark();
    if (!place(first)) {
      return podsLeft > 0 && makeRoom(first, rest, podsLeft);
    }
    housed.put(first, Spot.of(trial.placedSince(mark)));
    if (house(rest, podsLeft)) {
      return true;
    }
    housed.remove(first);
    trial.undoTo(mark);
    return false;
  }

  private boolean place(Seeker seeker) {
    effort += EFFORT_OF_A_PLACEMENT + seeker.goal().members().size();
    return seeker.goal().findSpots(trial) != null
        && seeker.goal().placeMembers(trial) instanceof Outcome.Placed;
  }

  /** Any other set of openings than the one just tried must lack one of them. */
  private boolean makeRoom(Seeker seeker, List<Seeker> others, int podsLeft) {
    List<Openings.Opening> all =
        isSpent() ? List.of() : openings.forGoal(seeker.goal(), lifted, podsLeft);
    Deque<Set<Openings.Opening>> toSpare = new ArrayDeque<>(List.of(Set.of()));
    Set<Set<Victim>> tried = new HashSet<>();
    for (int sets = 0; sets < MOST_SETS_FOR_A_GOAL && !toSpare.isEmpty() && !isSpent(); sets++) {
      Set<Openings.Opening> spared = toSpare.remove();
      List<Openings.Opening> open = all.stream().filter(each -> !spared.contains(each)).toList();
      effort += EFFORT_OF_A_PLACEMENT + seeker.goal().members().size();
      Clearing.Result<Openings.Opening> found =
          Clearing.find(trial, seeker.goal(), List.of(), open);
      List<Openings.Opening> chosen = found == null ? List.of() : found.occupants();
      List<Victim> units =
          chosen.stream().flatMap(each -> each.units().stream()).distinct().toList();
      int left = podsLeft - Openings.countPods(units);
      if (!units.isEmpty()
          && left >= 0
          && tried.add(Set.copyOf(units))
          && Movables.canGoTogether(Stream.concat(lifted.stream(), units.stream()).toList())
          && displace(units, Stream.concat(Stream.of(seeker), others.stream()).toList(), left)) {
        return true;
      }
      chosen.forEach(each ->
          toSpare.add(Stream.concat(spared.stream(), Stream.of(each)).collect(Collectors.toSet())));
    }
    return false;
  }

  /** Lifts the units, and houses the seekers and then them, the largest first. */
  private boolean displace(List<Victim> units, List<Seeker> seekers, int podsLeft) {
    int mark = trial.mark();
    units.forEach(unit -> unit.pods().forEach(trial::lift));
    lifted.addAll(units);
    List<Seeker> displaced =
        units.stream()
            .map(unit -> new Seeker(drafts.goalFor(unit), unit))
            .sorted(
                Comparator.comparingDouble(
                    each -> -state.shares().dominantShare(each.goal().demand())))
            .toList();
    if (displaced.stream().allMatch(each -> Drafts.isReady(each.goal()))
        && house(Stream.concat(seekers.stream(), displaced.stream()).toList(), podsLeft)) {
      return true;
    }
    trial.undoTo(mark);
    lifted.removeAll(units);
    displaced.forEach(each -> state.gangs().discard(each.goal().gang()));
    return false;
  }
}
