package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy;
import java.util.List;
import java.util.Optional;

/** Reads {@code deviceshare}. Cards are counted without it too. */
final class DeviceSharePlugin {
  private DeviceSharePlugin() {}

  /** Returns the weight of a node's cards in its score. */
  static int read(Reading reading, Plugin plugin) {
    Settings arguments = plugin.arguments();
    arguments.takeIfSetTo("deviceshare.VGPUEnable", true);
    for (String other :
        List.of("GPUSharing", "GPUNumber", "NodeLock", "AscendMindClusterVNPU", "AscendHAMiVNPU")) {
      arguments.takeIfSetTo("deviceshare.%sEnable".formatted(other), false);
    }
    Optional<Field> policy = arguments.take("deviceshare.SchedulePolicy").filter(it -> !it.is(""));
    if (policy.isPresent() && !policy.get().is("binpack") && !policy.get().is("spread")) {
      reading.warn(
          "deviceshare.SchedulePolicy is neither binpack nor spread, and counts as binpack");
    }
    reading.set(Policy.Feature.SPREAD_CARDS, policy.filter(it -> it.is("spread")).isPresent());
    return arguments.take("deviceshare.ScheduleWeight").map(Field::weight).orElse(0);
  }
}
