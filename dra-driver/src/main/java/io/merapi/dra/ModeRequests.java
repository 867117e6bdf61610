package io.merapi.dra;

import io.merapi.dra.device.DeviceName;
import io.merapi.dra.device.Use;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.CardState;
import io.merapi.gpu.node.MigModes;
import io.merapi.gpu.node.NodeSurvey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Follows the operator's requests for MIG mode, and keeps a card out while its switch waits. */
final class ModeRequests {
  private final MigModes modes;
  private Map<String, String> waiting = Map.of();

  ModeRequests(MigModes modes) {
    this.modes = modes;
  }

  Optional<String> exclusion(Gpu card) {
    return Optional.ofNullable(waiting.get(card.uuid()));
  }

  /**
   * A card is first excluded, and switched at a later call, once no new claim can come for it.
   *
   * @param held as read when no claim could be prepared by an older survey any more
   * @param listed whether the slices in the API server may still have a card
   * @return whether the exclusions have changed
   */
  boolean follow(
      NodeSurvey survey,
      Map<String, CardState> states,
      List<DeviceName> held,
      Predicate<String> listed) {
    Map<String, String> before = waiting;
    waiting = new HashMap<>();
    for (Gpu card : survey.cards()) {
      CardState state = states.get(card.uuid());
      if (state != null && survey.gpus().healthy(card.uuid())) {
        // A reboot can end MIG mode under claims for instances, which then wait for the switch.
        boolean reliedOn =
            held.stream()
                .filter(device -> device.card().equals(card.uuid()))
                .anyMatch(device -> (device.use() == Use.PARTITIONED) == state.mode().isOn());
        boolean open = survey.offers(card.uuid()) || listed.test(card.uuid());
        modes
            .follow(survey, card, state.mode(), reliedOn || open)
            .ifPresent(reason -> waiting.put(card.uuid(), reason));
      }
    }
    return !waiting.equals(before);
  }
}
