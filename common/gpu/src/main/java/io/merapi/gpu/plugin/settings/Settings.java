package io.merapi.gpu.plugin.settings;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.inventory.Gpu;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the ConfigMaps say for this node.
 *
 * @param shares of each card
 * @param cores of each card, as the node's capacity counts them
 * @param mig whether the node's {@code operatingmode} is {@code mig}
 * @param filtered the UUIDs and the indexes of the cards that are not to be offered
 * @param geometries read only for the MIG daemon
 */
public record Settings(
    Units units,
    int shares,
    int cores,
    boolean mig,
    Set<String> filtered,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<KnownGeometries> geometries) {
  /** Without a ConfigMap, the {@code operatingmode} is that of the daemon. */
  static Settings defaults(boolean migDaemon) {
    return new Settings(
        new Units(VgpuResources.DEFAULT, 1), 10, 100, migDaemon, Set.of(), List.of());
  }

  /** Why these settings keep a daemon from offering the card, if they do. */
  public Optional<String> exclusion(Gpu card, boolean migDaemon) {
    if (mig != migDaemon) {
      return Optional.of(
          "the node's operatingmode is %s, which this daemon does not serve: change that, or label the node %s=%s"
              .formatted(
                  mig ? Card.MIG_MODE : Card.SHARED_MODE,
                  GpuMode.LABEL,
                  mig ? GpuMode.MIG : GpuMode.VGPU));
    }
    return filtered.stream().anyMatch(card::isNamed)
        ? Optional.of("filterdevices names it")
        : Optional.empty();
  }

  /** What the first entry for the card's model allows. Empty means any geometry. */
  public List<Map<String, Integer>> geometriesOf(Gpu card) {
    return geometries.stream()
        .filter(entry -> entry.isFor(card))
        .findFirst()
        .map(KnownGeometries::allowed)
        .orElse(List.of());
  }

  Settings with(Units others) {
    return new Settings(others, shares, cores, mig, filtered, geometries);
  }
}
