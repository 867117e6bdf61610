package io.merapi.hub.dispatch;

import io.merapi.api.hub.Part;
import io.merapi.api.hub.Trial;
import io.merapi.hub.workload.Split;
import io.merapi.hub.workload.Template;
import io.merapi.hub.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deals a template's pods out to the fewest members that can start them. */
final class AutoSplit {
  /** The most units that a member takes, and what it said of one more. */
  private record Offer(
      Candidate member, int units, Map<String, Map<String, Long>> charges, String lack) {}

  private final Workload workload;
  private final Template template;
  private final Split split;
  private final Layout layout;
  private final List<Candidate> members;

  /** The members are in the order of preference. */
  AutoSplit(Workload workload, Template template, Layout layout, List<Candidate> members) {
    this.workload = workload;
    this.template = template;
    this.layout = layout;
    this.members = members;
    split = Objects.requireNonNull(template.split());
  }

  /** Adds the parts to the layout, or else returns why not. */
  Outcome.@Nullable Refused place() {
    Part whole = workload.cut(template, 0, split.units());
    members.forEach(member -> layout.prepare(member, whole));
    for (Candidate member : members) {
      Trial.Answer answer = layout.ask(member, whole);
      if (answer.start() == Trial.Start.NOW) {
        layout.placed().add(whole.sentTo(member.name(), answer.charges()));
        return null;
      }
    }
    List<Offer> rest = members.stream().map(member -> measure(member, false)).toList();
    List<Offer> heads =
        split.head().isEmpty()
            ? rest
            : members.stream().map(member -> measure(member, true)).toList();
    Optional<List<Offer>> best =
        heads.stream()
            .filter(head -> head.units() >= (split.head().isEmpty() ? 1 : 0))
            .sorted(Comparator.comparingInt(Offer::units).reversed())
            .flatMap(head -> Stream.of(cover(head, rest, false), cover(head, rest, true)))
            .flatMap(Optional::stream)
            .min(Comparator.comparingInt(List::size));
    best.ifPresent(this::deal);
    return best.isPresent() ? null : refusal(rest, heads);
  }

  /** By halving. With the other tasks beside them, -1 units means that not even those fit. */
  private Offer measure(Candidate member, boolean isFirst) {
    int fitting = isFirst ? -1 : 0;
    int failing = split.units() + 1;
    Map<String, Map<String, Long>> charges = Map.of();
    String lack = "";
    while (failing - fitting > 1) {
      int units = (fitting + failing) / 2;
      Trial.Answer answer = layout.ask(member, workload.cut(template, isFirst ? 0 : 1, units));
      if (answer.start() == Trial.Start.NOW) {
        fitting = units;
        charges = answer.charges();
      } else {
        failing = units;
        lack = answer.reason();
      }
    }
    return new Offer(member, fitting, charges, lack);
  }

  /** The largest offers give the fewest parts. Those of members in use cost no further domain. */
  private Optional<List<Offer>> cover(Offer head, List<Offer> rest, boolean usedFirst) {
    Set<String> domains = layout.domains();
    Iterator<Offer> others =
        rest.stream()
            .filter(offer -> offer.units() > 0 && !offer.member().equals(head.member()))
            .sorted(
                Comparator.comparing(
                        (Offer offer) -> usedFirst && !domains.contains(offer.member().name()))
                    .thenComparingInt(offer -> -offer.units()))
            .toList()
            .iterator();
    List<Offer> chosen = new ArrayList<>(List.of(head));
    long covered = head.units();
    while (covered < split.units() && others.hasNext()) {
      chosen.add(others.next());
      covered += chosen.getLast().units();
    }
    chosen.forEach(offer -> domains.add(offer.member().name()));
    return covered >= split.units() && domains.size() <= workload.maxDomains()
        ? Optional.of(chosen)
        : Optional.empty();
  }

  private void deal(List<Offer> offers) {
    int left = split.units();
    for (int index = 0; index < offers.size(); index++) {
      Offer offer = offers.get(index);
      int units = Math.min(left, offer.units());
      layout
          .placed()
          .add(workload.cut(template, index, units).sentTo(offer.member().name(), offer.charges()));
      left -= units;
    }
  }

  private Outcome.Refused refusal(List<Offer> rest, List<Offer> heads) {
    SortedMap<String, String> lacks = new TreeMap<>();
    for (int index = 0; index < rest.size(); index++) {
      Offer offer = rest.get(index);
      Offer head = heads.get(index);
      String words =
          offer.units() == 0
              ? offer.lack()
              : "it has room for %d".formatted(offer.units() * split.podsInAUnit());
      lacks.put(
          offer.member().name(),
          offer.units() == 0 || head.units() == offer.units()
              ? words
              : words
                  + (head.units() < 0
                      ? ", and none for the other tasks"
                      : ", or %d beside the other tasks"
                          .formatted(head.units() * split.podsInAUnit())));
    }
    return new Outcome.Refused(
        "%s cannot start the %d pods of task %s in %s"
            .formatted(
                workload.maxDomains() < members.size()
                    ? "%d of the members, as maxDomains allows,".formatted(workload.maxDomains())
                    : "the members together",
                split.units() * split.podsInAUnit(),
                split.task(),
                template.name()),
        lacks);
  }
}
