package io.merapi.dra.claim;

import io.merapi.dra.device.DeviceName;
import io.merapi.dra.device.Use;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.node.NodeSurvey;
import io.merapi.kubelet.RefusedException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks a new claim against the node and its other claims. An allocation can be older than the
 * slices, and a pod that was deleted by force loses its allocation while it still runs.
 */
final class Admission {
  private Admission() {}

  /** Throws {@link RefusedException}. Whether instances overlap shows when they are cut. */
  static void check(Claim claim, List<Claim> others, NodeSurvey survey) {
    for (Claim.Part part : claim.parts()) {
      Gpu card = soundCard(part.name(), survey);
      if (!part.admin()) {
        others.forEach(other -> checkBeside(part.name(), other));
      }
      if (!survey.offers(card.uuid())) {
        throw new RefusedException(
            "card %s is not offered: %s"
                .formatted(
                    card.uuid(),
                    survey.excluded().getOrDefault(card.uuid(), survey.problem().orElse(""))));
      }
      if (!part.admin() && part.name().use() == Use.SHARED) {
        checkRoom(card, Stream.concat(others.stream(), Stream.of(claim)).toList());
      }
    }
  }

  /** The card, if it can give the device at all. */
  static Gpu soundCard(DeviceName device, NodeSurvey survey) {
    String fault = survey.gpus().faults().get(device.card());
    if (fault != null) {
      throw new RefusedException("card " + device.card() + " has failed: " + fault);
    }
    return presentCard(device, survey);
  }

  static Gpu presentCard(DeviceName device, NodeSurvey survey) {
    Gpu card =
        survey.cards().stream()
            .filter(each -> each.uuid().equals(device.card()))
            .findFirst()
            .orElseThrow(() -> new RefusedException("the node has no card " + device.card()));
    if (card.mig() != (device.use() == Use.PARTITIONED)) {
      throw new RefusedException(
          "card %s cannot be given out %s, because its MIG mode is %s"
              .formatted(card.uuid(), device.use().manner(), card.mig() ? "on" : "off"));
    }
    return card;
  }

  private static void checkBeside(DeviceName device, Claim other) {
    for (DeviceName held : other.holdings().map(Claim.Part::name).toList()) {
      boolean clash =
          held.use() != device.use() || (held.equals(device) && device.use() != Use.SHARED);
      if (held.card().equals(device.card()) && clash) {
        throw new RefusedException(
            "device %s is not free: claim %s still has %s".formatted(device, other.key(), held));
      }
    }
  }

  private static void checkRoom(Gpu card, List<Claim> claims) {
    List<Claim.Part> shares =
        claims.stream()
            .flatMap(Claim::holdings)
            .filter(part -> part.name().card().equals(card.uuid()))
            .toList();
    long memory = shares.stream().mapToLong(part -> part.memoryOf(card.memoryBytes()) >> 20).sum();
    int cores = shares.stream().mapToInt(Claim.Part::cores).sum();
    if (memory > card.memoryMib() || cores > 100) {
      throw new RefusedException(
          "card %s has no room: its shares would take %d of %d MiB, and %d of 100 cores"
              .formatted(card.uuid(), memory, card.memoryMib(), cores));
    }
  }
}
