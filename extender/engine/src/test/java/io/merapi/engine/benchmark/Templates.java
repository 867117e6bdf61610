package io.merapi.engine.benchmark;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A model of Volcano's rule for MIG, under {@code binpack}. The first pod on a card fixes the first
 * template that has an instance large enough, and the card keeps it until it is empty again. A pod
 * takes the smallest free instance that holds it, on the fullest card that has one. Pods are tried
 * in the order of their arrival, and none holds up another.
 */
final class Templates {
  /** A pod that gives up if it has not started in time. */
  record Request(long memory, long arrival, long length) {}

  /** A pod that ran from a moment on, in an instance with so much memory. */
  record Run(Request request, long start, long cut) {}

  private final class Card {
    private final List<Long> taken = new ArrayList<>();
    private List<Long> template = List.of();

    Optional<Long> instanceFor(long memory) {
      if (taken.isEmpty()) {
        return templateFor(memory).stream().filter(size -> size >= memory).min(Long::compare);
      }
      List<Long> free = new ArrayList<>(template);
      taken.forEach(free::remove);
      return free.stream()
          .filter(size -> size >= memory && (mixesSizes || taken.contains(size)))
          .min(Long::compare);
    }

    long used() {
      return taken.stream().mapToLong(Long::longValue).sum();
    }
  }

  private final List<List<Long>> templates;
  private final boolean mixesSizes;
  private final List<Card> cards;
  private final List<Request> waiting = new ArrayList<>();
  private final NavigableMap<Long, List<Runnable>> calendar = new TreeMap<>();
  private final List<Run> runs = new ArrayList<>();

  /**
   * Makes empty cards.
   *
   * @param templates the memory of each instance of each
   * @param mixesSizes whether a card offers all of its template, as Volcano's design says, and not
   *     only the sizes that are in use, as its scheduler does
   */
  Templates(int cards, List<List<Long>> templates, boolean mixesSizes) {
    this.templates = templates;
    this.mixesSizes = mixesSizes;
    this.cards = Stream.generate(Card::new).limit(cards).toList();
  }

  List<Run> play(List<Request> requests, long patience) {
    for (Request request : requests) {
      at(request.arrival(), () -> waiting.add(request));
      at(request.arrival() + patience, () -> waiting.remove(request));
    }
    while (!calendar.isEmpty()) {
      long now = calendar.firstKey();
      calendar.remove(now).forEach(Runnable::run);
      waiting.removeIf(request -> start(request, now));
    }
    return runs;
  }

  private boolean start(Request request, long now) {
    Optional<Card> fullest =
        cards.stream()
            .filter(card -> card.instanceFor(request.memory()).isPresent())
            .max(Comparator.comparingLong(Card::used));
    fullest.ifPresent(card -> {
      Long cut = card.instanceFor(request.memory()).orElseThrow();
      if (card.taken.isEmpty()) {
        card.template = templateFor(request.memory());
      }
      card.taken.add(cut);
      runs.add(new Run(request, now, cut));
      at(now + request.length(), () -> card.taken.remove(cut));
    });
    return fullest.isPresent();
  }

  private List<Long> templateFor(long memory) {
    return templates.stream()
        .filter(template -> template.stream().anyMatch(size -> size >= memory))
        .findFirst()
        .orElseThrow();
  }

  private void at(long moment, Runnable action) {
    calendar.computeIfAbsent(moment, _ -> new ArrayList<>()).add(action);
  }
}
