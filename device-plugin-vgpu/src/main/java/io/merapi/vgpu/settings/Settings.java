package io.merapi.vgpu.settings;

import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.inventory.Gpu;
import java.util.Optional;
import java.util.Set;

/**
 * What the ConfigMaps say for this node.
 *
 * @param shares of each card
 * @param cores of each card, as the node's capacity counts them
 * @param mig whether the node's {@code operatingmode} is {@code mig}
 * @param filtered the UUIDs and the indexes of the cards that are not to be offered
 */
public record Settings(Units units, int shares, int cores, boolean mig, Set<String> filtered) {
  public static final Settings DEFAULT =
      new Settings(new Units(VgpuResources.DEFAULT, 1), 10, 100, false, Set.of());

  /** Why these settings keep the card from being offered, if they do. */
  public Optional<String> exclusion(Gpu card) {
    if (mig) {
      return Optional.of("the node's operatingmode is mig, which this daemon does not serve");
    }
    return filtered.contains(card.uuid()) || filtered.contains(Integer.toString(card.index()))
        ? Optional.of("filterdevices names it")
        : Optional.empty();
  }

  Settings with(Units others) {
    return new Settings(others, shares, cores, mig, filtered);
  }
}
