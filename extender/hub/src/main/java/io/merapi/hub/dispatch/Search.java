package io.merapi.hub.dispatch;

import io.merapi.api.hub.Part;
import io.merapi.api.hub.Trial;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.workload.Charges;
import io.merapi.hub.workload.Key;
import io.merapi.hub.workload.Template;
import io.merapi.hub.workload.Workload;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds members for a workload's parts, by asking them. It changes nothing. */
final class Search {
  /** Beyond one question for each part and member, before going back is given up. */
  private static final int SPARE_STEPS = 500;

  private final Workload workload;
  private final Wish.Place wish;
  private final List<Part> open;
  private final List<Candidate> members;
  private final Layout layout;
  private int steps;
  private int deepest = -1;
  private Outcome.Refused refusal = new Outcome.Refused("the hub has no members", new TreeMap<>());

  private Search(
      Workload workload,
      Wish.Place wish,
      Tariff tariff,
      List<Candidate> members,
      Layout.Goal goal) {
    this.workload = workload;
    this.wish = wish;
    List<Part> cheapest = tariff.cheapestFirst(wish.open());
    // Where all must fit, the largest goes first. Otherwise those for which the turn was given.
    open = wish.needed() == cheapest.size() ? cheapest.reversed() : cheapest;
    Set<String> occupied =
        wish.parts().stream()
            .filter(part -> part.countsAgainstItsQueue() && !open.contains(part))
            .map(Part::member)
            .collect(Collectors.toSet());
    Resources needs =
        Charges.sum(
            Stream.concat(
                    open.stream(),
                    workload.partsIfUncut().stream()
                        .filter(part -> workload.templateOf(part).isAuto()))
                .map(tariff::of));
    this.members = members.stream().sorted(preference(needs, occupied)).toList();
    layout = new Layout(workload, goal, occupied);
    steps = SPARE_STEPS + 2 * open.size() * members.size();
  }

  static Outcome of(
      Workload workload,
      Wish.Place wish,
      Tariff tariff,
      List<Candidate> members,
      Layout.Goal goal) {
    Search search = new Search(workload, wish, tariff, members, goal);
    return !members.isEmpty() && search.place(0) ? search.result() : search.refusal;
  }

  /**
   * The fullest member that seems to have room for it all, which keeps the others whole for larger
   * jobs. Failing that the emptiest, for the fewest clusters. The totals order the questions, no
   * more.
   */
  private static Comparator<Candidate> preference(Resources needs, Set<String> occupied) {
    String scarce =
        needs.amounts().keySet().stream()
            .filter(Resources::isDevice)
            .findFirst()
            .orElse(Resources.CPU);
    Predicate<Candidate> seemsEnough =
        member -> Charges.covers(new Resources(member.room().free()), needs);
    return Comparator.comparing((Candidate member) -> !occupied.contains(member.name()))
        .thenComparing(member -> !seemsEnough.test(member))
        .thenComparingLong(member ->
            member.room().free().getOrDefault(scarce, 0L) * (seemsEnough.test(member) ? 1 : -1))
        .thenComparing(Candidate::name);
  }

  private boolean place(int index) {
    List<Part> placed = layout.placed();
    if (placed.size() == wish.needed()) {
      return cutAutos();
    }
    if (open.size() - index < wish.needed() - placed.size() || steps <= 0) {
      return false;
    }
    Part part = open.get(index);
    SortedMap<String, String> lacks = new TreeMap<>();
    for (Candidate member : members.subList(firstMemberFor(part), members.size())) {
      steps--;
      Trial.Answer answer = layout.ask(member, part);
      if (answer.start() != Trial.Start.NOW) {
        if (lacks.isEmpty() && placed.isEmpty()) {
          members.forEach(other -> layout.prepare(other, part));
        }
        lacks.put(member.name(), answer.reason());
        continue;
      }
      placed.add(part.sentTo(member.name(), answer.charges()));
      if (place(index + 1)) {
        return true;
      }
      placed.removeLast();
    }
    noteFailure(part, lacks);
    int next = index + 1;
    while (next < open.size() && isLike(open.get(next), part)) {
      next++;
    }
    return place(next);
  }

  /** Like parts can be swapped, so none goes to an earlier member than the one before it. */
  private int firstMemberFor(Part part) {
    List<Part> placed = layout.placed();
    return placed.isEmpty() || !isLike(placed.getLast(), part)
        ? 0
        : members.stream().map(Candidate::name).toList().indexOf(placed.getLast().member());
  }

  private static boolean isLike(Part one, Part other) {
    return one.replicatedJob().equals(other.replicatedJob())
        && one.replicas().equals(other.replicas());
  }

  private boolean cutAutos() {
    int before = layout.placed().size();
    for (Template template : wish.autos()) {
      steps -= SPARE_STEPS / 10;
      Outcome.Refused lack = new AutoSplit(workload, template, layout, members).place();
      if (lack != null) {
        if (deepest < Integer.MAX_VALUE) {
          deepest = Integer.MAX_VALUE;
          refusal = lack;
        }
        layout.placed().subList(before, layout.placed().size()).clear();
        return false;
      }
    }
    return true;
  }

  /** The try that came furthest says most. */
  private void noteFailure(Part part, SortedMap<String, String> lacks) {
    int depth = layout.placed().size();
    if (depth <= deepest) {
      return;
    }
    deepest = depth;
    members.stream()
        .filter(member -> !lacks.containsKey(member.name()))
        .forEach(member -> lacks.put(member.name(), layout.ask(member, part).reason()));
    lacks.values().removeIf(String::isEmpty);
    String subject = workload.key().kind() == Key.Kind.JOB ? "it" : "part " + part.name();
    String beside =
        depth == 0 ? "" : " beside the %d of %d that have one".formatted(depth, wish.needed());
    refusal = new Outcome.Refused("no member can start " + subject + beside, lacks);
  }

  private Outcome result() {
    SequencedMap<String, Part> parts = new LinkedHashMap<>();
    Stream.concat(wish.parts().stream(), layout.placed().stream())
        .forEach(part -> parts.put(part.name(), part));
    return new Outcome.Placed(List.copyOf(parts.values()));
  }
}
