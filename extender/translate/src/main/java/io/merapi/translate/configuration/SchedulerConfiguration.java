package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code volcano-scheduler.conf}, as the engine's policy.
 *
 * @param extender null if no service is to be called
 * @param metrics null if no load is to be read
 * @param warnings one for each thing in it that has no effect
 */
public record SchedulerConfiguration(
    Policy policy,
    Autoscaling autoscaling,
    @Nullable ExtenderSettings extender,
    @Nullable MetricsSource metrics,
    List<String> warnings) {
  /** Throws {@link InvalidConfigurationException} for a file that must not be used. */
  public static SchedulerConfiguration parse(byte[] yaml) {
    return parse(yaml, PolicyCatalog.EMPTY);
  }

  /** The same, where third parties provide some plugins. */
  public static SchedulerConfiguration parse(byte[] yaml, PolicyCatalog catalog) {
    try {
      return ConfigurationReader.read(Field.parse(yaml), catalog);
    } catch (InvalidConfigurationException failure) {
      throw new InvalidConfigurationException(failure.getMessage() + hintAtNoBreakSpace(yaml));
    }
  }

  /** Text copied from a web page brings these, and they look just like spaces. */
  private static String hintAtNoBreakSpace(byte[] yaml) {
    List<String> lines = new String(yaml, StandardCharsets.UTF_8).lines().toList();
    for (int index = 0; index < lines.size(); index++) {
      if (lines.get(index).split("#", 2)[0].contains("\u00A0")) {
        return "; line %d has a no-break space (U+00A0), which YAML does not count as a space"
            .formatted(index + 1);
      }
    }
    return "";
  }
}
