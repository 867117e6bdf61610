package io.merapi.gpu.plugin.settings;

import io.merapi.gpu.inventory.Gpu;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One entry of {@code knownMigGeometries}.
 *
 * @param models parts of the names of the cards that it is for
 * @param allowed each geometry, as counts by the profile's name
 */
public record KnownGeometries(List<String> models, List<Map<String, Integer>> allowed) {
  /** Volcano's own list has dashes where NVML has spaces. */
  public boolean isFor(Gpu card) {
    return models.stream().anyMatch(model -> plain(card.model()).contains(plain(model)));
  }

  private static String plain(String model) {
    return model.strip().toLowerCase(Locale.ROOT).replace(' ', '-');
  }
}
