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

  /** Sees the node once before the first survey that anyone is told of. It may ask NVML. */
  default void acquaint(Survey survey) {}

  /** Hears of each survey, on the surveying thread. */
  default void follow(Survey survey, Containers containers) {}
}
