package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy.Feature;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads {@code resourcequota} and {@code overcommit}, which hold groups back from admission. */
final class AdmissionPlugins {
  private static final double DEFAULT_FACTOR = 1.2;

  private AdmissionPlugins() {}

  /** Returns the overcommit factor. */
  static @Nullable Double read(Reading reading) {
    reading.set(
        Feature.RESOURCE_QUOTA,
        reading.takePlugin("resourcequota").filter(it -> isInForce(it, reading)).isPresent());
    Optional<Plugin> overcommit = reading.takePlugin("overcommit");
    if (overcommit.isEmpty()) {
      return null;
    }
    double factor =
        overcommit
            .get()
            .arguments()
            .take("overcommit-factor")
            .map(Field::number)
            .orElse(DEFAULT_FACTOR);
    if (factor < 1) {
      reading.warn("overcommit-factor is below 1, so %s is used".formatted(DEFAULT_FACTOR));
      factor = DEFAULT_FACTOR;
    }
    return isInForce(overcommit.get(), reading) ? factor : null;
  }

  private static boolean isInForce(Plugin plugin, Reading reading) {
    boolean isOn = plugin.switches().takeIsOn("enableJobEnqueued");
    if (isOn && !reading.has(Feature.ADMISSION)) {
      reading.warn("plugin %s has no effect without action enqueue".formatted(plugin.name()));
      return false;
    }
    return isOn;
  }
}
