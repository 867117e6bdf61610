package io.merapi.gpu.node;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.Metadata;
import io.merapi.api.vgpu.CardFaults;
import io.merapi.api.vgpu.VgpuNames;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells people of each problem, notice and fault once, in the log and in an event. */
public final class Announcer {
  private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

  private final Events events;
  private final String prefix;
  private boolean begun;
  private Optional<String> problem = Optional.empty();
  private Set<String> notices = Set.of();
  private Set<Victim> victims = Set.of();
  private Set<String> failedCards = Set.of();

  /** Where warnings go. */
  @FunctionalInterface
  public interface Events {
    void warning(HasMetadata object, String reason, String message);
  }

  private record Victim(String podUid, String card) {}

  /** The prefix, such as {@code Vgpu}, begins the reasons of problems and notices. */
  public Announcer(Events events, String prefix) {
    this.events = events;
    this.prefix = prefix;
  }

  /** Takes the UUIDs of the cards that each pod has, to tell it of their faults. */
  public void announce(NodeSurvey survey, Map<Pod, Set<String>> cardsOfPods) {
    // What the node already says was announced before a restart.
    Map<String, String> told = begun ? Map.of() : Metadata.annotations(survey.node());
    announceProblem(survey, told.get(VgpuNames.PROBLEM));
    announceFaults(
        survey, cardsOfPods, CardFaults.parse(told.getOrDefault(VgpuNames.FAULTS, "")).keySet());
    for (String notice : survey.notices()) {
      if (!notices.contains(notice)) {
        LOG.warn("{}", notice);
        events.warning(survey.node(), prefix + "Notice", notice);
      }
    }
    notices = Set.copyOf(survey.notices());
    begun = true;
  }

  private void announceProblem(NodeSurvey survey, @Nullable String told) {
    Optional<String> latest = survey.problem();
    if (begun && latest.equals(problem)) {
      return;
    }
    problem = latest;
    if (latest.isEmpty()) {
      LOG.info(
          "Offering {} of {} cards",
          survey.cards().stream().filter(card -> survey.offers(card.uuid())).count(),
          survey.cards().size());
      return;
    }
    LOG.warn("Offering no card: {}", latest.get());
    if (!latest.get().equals(told)) {
      events.warning(survey.node(), prefix + "Unavailable", latest.get());
    }
  }

  private void announceFaults(
      NodeSurvey survey, Map<Pod, Set<String>> cardsOfPods, Set<String> told) {
    Map<String, String> faults = survey.gpus().faults();
    faults.forEach((card, fault) -> {
      if (!failedCards.contains(card)) {
        LOG.warn("Card {} is withdrawn: {}", card, fault);
        if (!told.contains(card)) {
          events.warning(survey.node(), "GpuFault", describe(survey, card, fault));
        }
      }
    });
    failedCards.stream()
        .filter(card -> !faults.containsKey(card))
        .forEach(card -> LOG.info("The fault of card {} is over", card));
    failedCards = Set.copyOf(faults.keySet());
    Set<Victim> struck = new HashSet<>();
    cardsOfPods.forEach((pod, cards) -> {
      for (String card : cards) {
        String fault = faults.get(card);
        Victim victim = new Victim(pod.getMetadata().getUid(), card);
        if (fault != null
            && struck.add(victim)
            && !victims.contains(victim)
            && !told.contains(card)) {
          events.warning(pod, "GpuFault", describe(survey, card, fault));
        }
      }
    });
    victims = struck;
  }

  private static String describe(NodeSurvey survey, String card, String fault) {
    return "Card %s of node %s has failed: %s"
        .formatted(card, survey.node().getMetadata().getName(), fault);
  }
}
