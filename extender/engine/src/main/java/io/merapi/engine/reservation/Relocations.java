package io.merapi.engine.reservation;

import io.merapi.engine.clearing.Goal;
import io.merapi.engine.cluster.Node;
import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Spot;
import io.merapi.engine.cluster.Trial;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.gang.Quorum;
import io.merapi.engine.placement.Batch;
import io.merapi.engine.placement.Selections;
import io.merapi.engine.resource.Amounts;
import io.merapi.engine.spec.GroupSpec;
import io.merapi.engine.spec.Resources;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the room that moved gangs are to land in. Until a gang's new pods exist, a draft of them
 * holds a claim in their place.
 */
public final class Relocations {
  /** How long a controller has to make the new pods, once the old ones are gone. */
  private static final long TIME_TO_COME_BACK = 2 * 60_000;

  /** A goal, and where its members go once all that are moved have left. */
  public record Landing(Goal goal, List<Spot> spots) {}

  private static final class Berth {
    final Gang draft;
    final List<Pod> leaving;
    long keptUntil = Long.MAX_VALUE;

    Berth(Gang draft, List<Pod> leaving) {
      this.draft = draft;
      this.leaving = leaving;
    }
  }

  private final State state;
  private final Reservations reservations;
  private final Outlook outlook;
  private final Forecast forecast;
  private final Upkeep upkeep;
  private final List<Berth> berths = new ArrayList<>();

  /** It need only bring about a round. */
  private final Timers.Timer expiry;

  Relocations(
      State state, Reservations reservations, Outlook outlook, Forecast forecast, Upkeep upkeep) {
    this.upkeep = upkeep;
    this.state = state;
    this.reservations = reservations;
    this.outlook = outlook;
    this.forecast = forecast;
    expiry = state.timers().create(() -> {});
  }

  public boolean areUnderWay() {
    return !berths.isEmpty();
  }

  public boolean expect(Gang gang) {
    return berths.stream().anyMatch(berth -> berth.draft.ref().equals(gang.ref()));
  }

  /** Searches while the room reserved for all but the winner stays free, and some nodes closed. */
  public <T> T beside(@Nullable Gang winner, Collection<Node> closed, Supplier<T> search) {
    return keeping(winner, closed, Node::allocatable, search);
  }

  /**
   * Searches while all reserved room stays free, and each node takes at most so many pods. A node
   * that is not listed takes none.
   */
  public <T> T within(Map<Node, Integer> places, Supplier<T> search) {
    int pods = state.cluster().resources().positionOf(Resources.PODS);
    return keeping(
        null,
        state.cluster().nodes().all(),
        node ->
            places.getOrDefault(node, 0) == 0
                ? node.allocatable()
                : node.kept().raisedTo(pods, node.free(pods) - places.getOrDefault(node, 0)),
        search);
  }

  private <T> T keeping(
      @Nullable Gang winner,
      Collection<Node> nodes,
      Function<Node, Amounts> amounts,
      Supplier<T> search) {
    return Outlook.whileKeeping(
        othersThan(winner),
        () -> {
          Map<Node, Amounts> kept = new HashMap<>();
          nodes.forEach(node -> kept.put(node, node.kept()));
          nodes.forEach(node -> node.keep(amounts.apply(node)));
          T result = search.get();
          kept.forEach(Node::keep);
          return result;
        });
  }

  /** Whether every reservation but the winner's would outlive these moves. */
  public boolean spoilNothing(@Nullable Gang winner, List<Pod> movers, List<Landing> landings) {
    try (Trial trial = new Trial(state.cluster())) {
      movers.forEach(trial::lift);
      landings.forEach(landing -> landing.spots().forEach(trial::place));
      return othersThan(winner).stream().allMatch(other -> outlook.holds(trial, other));
    }
  }

  /** Keeps the room of a gang that waits. */
  public void claim(Landing landing, List<Pod> movers) {
    reservations.put(claimOn(landing, inTheWayOf(landing, movers)));
  }

  /** Keeps the room of a draft, which is discarded once that is no longer needed. */
  public void claimForDraft(Landing landing, List<Pod> movers, List<Pod> own) {
    reservations.put(
        claimOn(
            landing, Stream.concat(own.stream(), inTheWayOf(landing, movers).stream()).toList()));
    berths.add(new Berth(landing.goal().gang(), own));
  }

  /** Gives the gang the claim that was kept for it, if it has the pods for that. */
  public void handOver(Gang gang) {
    for (Berth berth : List.copyOf(berths)) {
      Reservation kept = reservations.of(berth.draft);
      Reservation own = reservations.of(gang);
      if (kept != null && berth.draft.ref().equals(gang.ref()) && (own == null || !own.isClaim())) {
        handOver(gang, kept);
      }
    }
  }

  /** Call at the start and the end of each round. Returns whether any room was given up. */
  public boolean review() {
    if (berths.isEmpty()) {
      return false;
    }
    Alarm alarm = new Alarm(state.now());
    List<Berth> spent = berths.stream().filter(berth -> !isNeeded(berth, alarm)).toList();
    for (Berth berth : spent) {
      berths.remove(berth);
      reservations.release(berth.draft);
      reservations.forgetLapse(berth.draft);
      state.gangs().discard(berth.draft);
    }
    alarm.moment().ifPresentOrElse(expiry::setFor, expiry::cancel);
    return !spent.isEmpty();
  }

  private static Reservation claimOn(Landing landing, Collection<Pod> awaited) {
    return new Reservation(Reservation.Kind.CLAIM, landing.goal(), landing.spots(), awaited);
  }

  /** One that is stuck must not cost those their room who never needed its own. */
  private static List<Pod> inTheWayOf(Landing landing, List<Pod> movers) {
    Set<Node> nodes = landing.spots().stream().map(Spot::node).collect(Collectors.toSet());
    return movers.stream()
        .filter(pod -> !landing.goal().isLocal() || nodes.contains(pod.node()))
        .toList();
  }

  private List<Reservation> othersThan(@Nullable Gang winner) {
    return winner == null ? List.copyOf(reservations.all()) : reservations.allBut(winner);
  }

  private void handOver(Gang gang, Reservation kept) {
    Map<Member, Spot> standIns =
        match(
            gang.waiting().stream().filter(each -> each.hindrance(state.now()) == null).toList(),
            kept.spots);
    List<Batch> minimum = minimumAmong(standIns.keySet(), gang);
    if (!gang.shortfall().isEmpty()) {
      if (minimum == null) {
        // New pods that are unlike the old ones must find room of their own.
        if (!gang.lacksPods()
            && minimumAmong(match(gang.waiting(), kept.spots).keySet(), gang) == null) {
          reservations.release(kept.gang());
        }
        return;
      }
      Set<Pod> chosen =
          minimum.stream().flatMap(batch -> batch.pods().stream()).collect(Collectors.toSet());
      standIns.keySet().removeIf(member -> !chosen.contains(member.pod()));
    }
    if (standIns.isEmpty()) {
      return;
    }
    List<Spot> left = kept.spots.stream().filter(spot -> !standIns.containsValue(spot)).toList();
    if (left.isEmpty()) {
      reservations.release(kept.gang());
    } else {
      GroupSpec group = Objects.requireNonNull(kept.gang().spec());
      state.gangs().describe(kept.gang(), group.needing(left.size()));
      reservations.move(kept, left);
    }
    List<Spot> spots = new ArrayList<>();
    standIns.forEach(
        (member, spot) -> spots.add(new Spot(member.pod(), spot.node(), spot.grant())));
    List<Member> members = List.copyOf(standIns.keySet());
    Goal goal = new Goal(state, gang, members, Quorum.of(members.size()), () -> true);
    Reservation own = claimOn(new Landing(goal, spots), kept.awaited());
    own.isLanding = true;
    reservations.put(own);
  }

  private static @Nullable List<Batch> minimumAmong(Collection<Member> members, Gang gang) {
    return Selections.firstOf(Batch.group(members), gang.shortfall());
  }

  /** In the order of the spots, as affinity may hold in no other. Namesakes are paired first. */
  private Map<Member, Spot> match(Collection<Member> members, List<Spot> spots) {
    List<Member> free = new ArrayList<>(members);
    Map<Member, Spot> standIns = new LinkedHashMap<>();
    for (Spot spot : spots) {
      Member standIn = Objects.requireNonNull(state.gangs().memberOf(spot.pod()));
      free.stream()
          .filter(member -> isLike(standIn, member))
          .min(Comparator.comparing(member -> !member.pod().name().equals(standIn.pod().name())))
          .ifPresent(member -> {
            free.remove(member);
            standIns.put(member, spot);
          });
    }
    return standIns;
  }

  private static boolean isLike(Member standIn, Member member) {
    return standIn.membership().role().equals(member.membership().role())
        && Objects.equals(standIn.subGroup(), member.subGroup())
        && standIn.pod().request().equals(member.pod().request())
        && standIn.pod().cardWish().equals(member.pod().cardWish());
  }

  private boolean isNeeded(Berth berth, Alarm alarm) {
    // A draft has no turn in which to see that its room is still there.
    Optional.ofNullable(reservations.of(berth.draft)).ifPresent(claim -> upkeep.renew(claim, true));
    if (reservations.of(berth.draft) == null) {
      return false;
    }
    Gang gang = state.gangs().find(berth.draft.ref());
    if (gang != null && reservations.isClaimant(gang)) {
      // It takes one claim over at a time.
      berth.keptUntil = Long.MAX_VALUE;
      return true;
    }
    List<Pod> left = berth.leaving.stream().filter(pod -> pod.node() != null).toList();
    if (left.isEmpty()) {
      berth.keptUntil = Math.min(berth.keptUntil, state.now() + TIME_TO_COME_BACK);
      return !alarm.hasCome(berth.keptUntil);
    }
    left.stream().map(forecast::endOf).filter(Objects::nonNull).forEach(alarm::ringBy);
    return left.stream().allMatch(forecast::isLeaving);
  }
}
