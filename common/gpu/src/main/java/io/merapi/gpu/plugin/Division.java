package io.merapi.gpu.plugin;

import io.merapi.gpu.plugin.container.Containers;
import io.merapi.gpu.plugin.container.Outfitter;
import io.merapi.gpu.plugin.offer.Survey;
import io.merapi.gpu.plugin.offer.Terms;
import io.merapi.gpu.plugin.settings.Settings;

/** How one of the device plugins divides cards. */
public interface Division extends Outfitter {
  /** What it adds to a survey. This runs on the surveying thread, and must not wait for NVML. */
  Terms terms(Settings settings);

  /**
   * Hears of each survey before anyone is told of it.
   *
   * @return true if its terms have changed so that the survey should be made again
   */
  default boolean follow(Survey survey, Containers containers) {
    return false;
  }
}
