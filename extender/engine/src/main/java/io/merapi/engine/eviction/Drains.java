package io.merapi.engine.eviction;

import io.merapi.engine.cluster.Pod;
import io.merapi.engine.cluster.Zones;
import io.merapi.engine.gang.Gang;
import io.merapi.engine.gang.Member;
import io.merapi.engine.spec.Lending;
import io.merapi.engine.state.State;
import io.merapi.engine.time.Alarm;
import io.merapi.engine.time.Timers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Takes the revocable pods off nodes whose hours have ended, a step of each gang at a time. */
public final class Drains {
  private final State state;
  private final Evictions evictions;
  private final Protections protections;

  /** It need only bring about a round. */
  private final Timers.Timer nextStep;

  public Drains(State state, Evictions evictions, Protections protections) {
    this.state = state;
    this.evictions = evictions;
    this.protections = protections;
    nextStep = state.timers().create(() -> {});
  }

  /** Call at the start of each round. */
  public void review() {
    Zones zones = state.cluster().nodes().zones();
    Lending lending = zones.lending();
    if (lending == null || lending.drainPeriod() == null || zones.equals(Zones.allOpen(lending))) {
      nextStep.cancel();
      return;
    }
    if (nextStep.isSet()) {
      return;
    }
    // Also with nobody left: a node may be labelled, or a binding under way may land.
    nextStep.setFor(state.now() + lending.drainPeriod());
    Alarm unheeded = new Alarm(state.now());
    Map<Gang, List<Member>> byGang = findGuests(zones);
    byGang.forEach((gang, guests) -> takeStep(gang, guests, unheeded));
  }

  /** For each gang, those that should go first come first. */
  private Map<Gang, List<Member>> findGuests(Zones zones) {
    return state.cluster().nodes().all().stream()
        .filter(zones::isToBeDrained)
        .flatMap(node -> node.pods().stream())
        .filter(Pod::isRevocable)
        .map(state.gangs()::memberOf)
        .filter(Objects::nonNull)
        .filter(member -> member.isLive() && member.progress() == Member.Progress.NONE)
        .filter(member -> member.gang().spec() != null)
        .sorted(Member.START_ORDER.reversed())
        .collect(Collectors.groupingBy(Member::gang, LinkedHashMap::new, Collectors.toList()));
  }

  /** Members that a gang cannot do without go together or not at all, unless it has set a pace. */
  private void takeStep(Gang gang, List<Member> guests, Alarm alarm) {
    Protections.Review review = protections.review(alarm);
    List<Member> open =
        guests.stream().filter(member -> review.drawsOf(List.of(member)) != null).toList();
    List<Member> going;
    if (gang.terms().minAvailable() != null || gang.terms().maxUnavailable() != null) {
      int count = open.size();
      while (count > 0 && review.drawsOf(open.subList(0, count)) == null) {
        count--;
      }
      going = open.subList(0, count);
    } else {
      going =
          open.stream()
              .filter(member -> gang.isWholeWithout(List.of(member)))
              .findFirst()
              .map(List::of)
              .orElseGet(() -> review.drawsOf(guests) == null ? List.of() : guests);
    }
    if (!going.isEmpty()) {
      evictions.drain(going, alarm);
    }
  }
}
