package io.merapi.translate;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuRequest;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.spec.CardRule;
import io.merapi.engine.spec.CardShare;
import io.merapi.engine.spec.CardSpec;
import io.merapi.engine.spec.CardWish;
import io.merapi.engine.spec.Grant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a pod asks of shared GPUs, or was granted, and what that comes to in all. */
final class PodCards {
  /**
   * One pod's reading.
   *
   * @param totals by resource, over all its cards
   * @param obstacle why it can start nowhere, as words that follow its name, or null
   */
  record Reading(CardWish wish, Grant grant, Map<String, Long> totals, @Nullable String obstacle) {
    static final Reading NONE = new Reading(CardWish.NONE, Grant.NONE, Map.of(), null);
  }

  private enum GroupPolicy {
    SPREAD
  }

  private static final Map<String, CardRule.Mode> MODES =
      Map.of(Card.SHARED_MODE, CardRule.Mode.SOFTWARE, Card.MIG_MODE, CardRule.Mode.MIG);

  private static final int MOST_CONTAINERS = 64;

  /** Each is looked for in the name of every card, in every search. */
  private static final int MOST_MODELS = 64;

  /** As MiB it is ten terabytes, so it was surely meant as bytes. */
  private static final long LEAST_MISTAKEN_MEMORY = 10_000_000;

  private final VgpuResources names;
  private final CardSizes sizes;

  PodCards(VgpuResources names, CardSizes sizes) {
    this.names = names;
    this.sizes = sizes;
  }

  /** Throws an {@link IllegalArgumentException} for an amount that cannot be read. */
  Reading read(Pod pod, Consumer<String> ignored) {
    List<VgpuRequest> requests = VgpuRequest.of(pod, names);
    if (Pods.nodeOf(pod) != null) {
      return requests.isEmpty() ? Reading.NONE : readGrant(pod, ignored);
    }
    Optional<String> obstacle =
        VgpuRequest.problem(pod, names)
            .or(() -> obstacleAmong(requests))
            .or(() ->
                requests.isEmpty()
                    ? Optional.empty()
                    : obstacleOfMode(pod).or(() -> obstacleOfModels(pod)));
    if (obstacle.isPresent()) {
      return new Reading(CardWish.NONE, Grant.NONE, Map.of(), "cannot start: " + obstacle.get());
    }
    return requests.isEmpty() ? Reading.NONE : readWish(pod, requests, ignored);
  }

  /**
   * Turns the amounts as written, which are for each card, into totals. The kubelet counts them as
   * written, so none is lowered.
   */
  void total(Map<String, Long> request, Reading reading) {
    request.remove(names.percentage());
    reading
        .totals()
        .forEach((resource, total) -> {
          if (total > 0) {
            request.merge(resource, total, Math::max);
          }
        });
  }

  private Reading readGrant(Pod pod, Consumer<String> ignored) {
    Grant grant;
    try {
      grant = GrantFormat.parse(Metadata.annotation(pod, VgpuNames.GRANTS).orElse(""));
    } catch (IllegalArgumentException garbled) {
      ignored.accept(
          "its cards are not known, as %s cannot be read: %s"
              .formatted(VgpuNames.GRANTS, garbled.getMessage()));
      return Reading.NONE;
    }
    return new Reading(
        CardWish.NONE, grant, totals(grant.shares().size(), grant.memory(), grant.cores()), null);
  }

  private Reading readWish(Pod pod, List<VgpuRequest> requests, Consumer<String> ignored) {
    CardWish wish =
        new CardWish(
            requests.stream().map(PodCards::askOf).toList(),
            ruleOf(pod),
            new Marks(pod, ignored).choice(VgpuNames.GROUP_POLICY, GroupPolicy.class).isPresent(),
            names.memory(),
            names.cores());
    Set<CardSpec> kinds =
        wish.dependsOnTheCard() || sizes.hasMig()
            ? sizes.kindsFor(NodeRules.selectionOf(pod), wish.rule())
            : Set.of();
    long cards = 0;
    long memory = 0;
    long cores = 0;
    for (CardWish.Ask ask : wish.asks()) {
      cards += ask.cards();
      List<CardShare> offers =
          kinds.stream().map(card -> card.amountsFor(ask)).filter(Objects::nonNull).toList();
      memory +=
          ask.cards() * offers.stream().mapToLong(CardShare::memory).min().orElse(ask.memoryOn(0));
      cores += ask.cards() * offers.stream().mapToLong(CardShare::cores).min().orElse(ask.cores());
    }
    return new Reading(wish, Grant.NONE, totals(cards, memory, cores), null);
  }

  private Map<String, Long> totals(long cards, long memory, long cores) {
    return Map.of(names.number(), cards, names.memory(), memory, names.cores(), cores);
  }

  private Optional<String> obstacleAmong(List<VgpuRequest> requests) {
    if (requests.size() > MOST_CONTAINERS) {
      return Optional.of(
          "more than %d of its containers ask for a vGPU".formatted(MOST_CONTAINERS));
    }
    for (VgpuRequest request : requests) {
      if (request.cards() == 0) {
        return Optional.of(
            ("container %s names no %s, and the webhook was not there to add it;"
                    + " create the pod again, best with that set to 1")
                .formatted(request.container(), names.number()));
      }
      if (request.cards() > Card.MOST_ON_A_NODE) {
        return Optional.of(
            "container %s asks for %d cards, which no node has"
                .formatted(request.container(), request.cards()));
      }
      if (request.memory() >= LEAST_MISTAKEN_MEMORY) {
        return Optional.of(
            "container %s asks for %d %s, which no card can hold; write a plain count of MiB, such as 4096, and not 4Gi"
                .formatted(request.container(), request.memory(), names.memory()));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> obstacleOfMode(Pod pod) {
    return Metadata.annotation(pod, VgpuNames.MODE)
        .filter(mode -> !MODES.containsKey(mode.strip()))
        .map(mode ->
            "its %s is %s, and only %s and %s are supported"
                .formatted(VgpuNames.MODE, Marks.quote(mode), Card.SHARED_MODE, Card.MIG_MODE));
  }

  private static Optional<String> obstacleOfModels(Pod pod) {
    return Stream.of(VgpuNames.USE_MODELS, VgpuNames.AVOID_MODELS)
        .filter(name -> listOf(pod, name, UnaryOperator.identity()).size() > MOST_MODELS)
        .findFirst()
        .map(name -> "its %s lists more than %d models".formatted(name, MOST_MODELS));
  }

  private static CardWish.Ask askOf(VgpuRequest request) {
    long percentage =
        request.percentage() == 0 && request.memory() == 0 ? 100 : request.percentage();
    return new CardWish.Ask(
        (int) request.cards(),
        percentage > 0 ? 0 : request.memory(),
        (int) percentage,
        (int) request.cores());
  }

  private static CardRule ruleOf(Pod pod) {
    UnaryOperator<String> upperCase = model -> model.toUpperCase(Locale.ROOT);
    return new CardRule(
        listOf(pod, VgpuNames.USE_UUIDS, UnaryOperator.identity()),
        listOf(pod, VgpuNames.AVOID_UUIDS, UnaryOperator.identity()),
        listOf(pod, VgpuNames.USE_MODELS, upperCase),
        listOf(pod, VgpuNames.AVOID_MODELS, upperCase),
        Metadata.annotation(pod, VgpuNames.MODE)
            .map(mode -> MODES.get(mode.strip()))
            .orElse(CardRule.Mode.EITHER));
  }

  private static Set<String> listOf(Pod pod, String annotation, UnaryOperator<String> spelling) {
    return Stream.of(Metadata.annotation(pod, annotation).orElse("").split(",", -1))
        .map(String::strip)
        .filter(entry -> !entry.isEmpty())
        .map(spelling)
        .collect(Collectors.toUnmodifiableSet());
  }
}
