package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy;
import java.util.List;

/**
 * A {@code volcano-scheduler.conf}, as the engine's policy.
 *
 * @param warnings one for each thing in it that has no effect
 */
public record SchedulerConfiguration(Policy policy, List<String> warnings) {
  /** Throws {@link InvalidConfigurationException} for a file that must not be used. */
  public static SchedulerConfiguration parse(byte[] yaml) {
    return new ConfigurationReader().read(Field.parse(yaml));
  }
}
