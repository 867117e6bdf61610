package io.merapi.dra;

import io.merapi.dra.claim.Claim;
import io.merapi.dra.offer.Features;
import io.merapi.gpu.inventory.CardUse;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.node.Exposition;
import io.merapi.gpu.node.Exposition.Metric;
import io.merapi.gpu.node.Need;
import io.merapi.gpu.node.NodeSurvey;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One answer to {@code /metrics}. */
final class Scrape {
  private static final Metric OFFERED =
      new Metric("merapi_dra_card_offered", "1 if new claims may get the card.");
  private static final Metric FAILED =
      new Metric("merapi_dra_card_failed", "1 if the card has a fault.");
  private static final Metric DEVICES =
      new Metric("merapi_dra_card_prepared_devices", "The card's devices that claims hold.");
  private static final Metric MEMORY =
      new Metric("merapi_dra_card_memory_bytes", "The card's memory.");
  private static final Metric USED_MEMORY =
      new Metric("merapi_dra_card_used_memory_bytes", "Memory in use on the card.");
  private static final Metric CLAIMS =
      new Metric("merapi_dra_prepared_claims", "Claims that are prepared on the node.");
  private static final Metric REFUSALS =
      new Metric("merapi_dra_refused_prepares_total", "Tries to prepare a claim that failed.");
  private static final Metric GATE =
      new Metric("merapi_dra_feature_gate", "1 if the gate was on when last read.");
  private static final Metric MISSING =
      new Metric("merapi_dra_missing", "1 if the node offers no card for want of this.");

  private Scrape() {}

  static String of(Report report, List<Claim> claims, List<CardUse> use, long refusals) {
    NodeSurvey survey = report.survey();
    Exposition text = new Exposition();
    for (Gpu card : survey.cards()) {
      String uuid = card.uuid();
      Map<String, String> labels = Map.of("uuid", uuid, "type", report.uses().of(card).type());
      text.add(OFFERED, labels, survey.offers(uuid) ? 1 : 0);
      text.add(FAILED, labels, survey.gpus().faults().containsKey(uuid) ? 1 : 0);
      text.add(MEMORY, labels, card.memoryBytes());
      text.add(
          DEVICES,
          labels,
          claims.stream()
              .flatMap(Claim::holdings)
              .filter(part -> part.name().card().equals(uuid))
              .count());
      use.stream()
          .filter(used -> used.uuid().equals(uuid))
          .forEach(used -> text.add(USED_MEMORY, labels, used.memoryBytes()));
    }
    text.add(CLAIMS, Map.of(), claims.size());
    text.add(REFUSALS, Map.of(), refusals);
    Features features = report.uses().features();
    text.add(GATE, Map.of("gate", Features.PARTITIONS_GATE), features.partitions() ? 1 : 0);
    text.add(GATE, Map.of("gate", Features.SHARES_GATE), features.shares() ? 1 : 0);
    for (Need need : Need.values()) {
      text.add(
          MISSING,
          Map.of("need", need.name().toLowerCase(Locale.ROOT)),
          survey.problems().containsKey(need) ? 1 : 0);
    }
    return text.toString();
  }
}
