package io.merapi.translate.configuration;

import io.merapi.engine.spec.Policy;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The top-level key {@code autoscaling}: how an autoscaler is asked for nodes.
 *
 * @param provisioningClass and {@code parameters} go into each ProvisioningRequest
 */
public record Autoscaling(Mode mode, String provisioningClass, Map<String, String> parameters) {
  public static final Autoscaling OFF =
      new Autoscaling(Mode.OFF, "best-effort-atomic-scale-up.autoscaling.x-k8s.io", Map.of());

  private static final Pattern DOMAIN_NAME =
      Pattern.compile(
          "(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");

  /** The ways to ask. */
  public enum Mode {
    OFF,
    /** Pods are marked as unschedulable. */
    CONDITION,
    PROVISIONING_REQUEST
  }

  static Autoscaling read(Reading reading) {
    Settings section =
        Controls.section(reading, "autoscaling", "mode", "provisioningClass", "parameters");
    Mode mode = section.take("mode").map(Autoscaling::modeOf).orElse(Mode.OFF);
    reading.set(Policy.Feature.AUTOSCALING, mode != Mode.OFF);
    if (mode != Mode.PROVISIONING_REQUEST) {
      for (String key : section.left()) {
        reading.warn("autoscaling.%s needs the mode provisioning-request".formatted(key));
      }
    }
    Map<String, String> parameters = new TreeMap<>();
    section
        .take("parameters")
        .ifPresent(all -> all.entries().forEach((key, value) -> parameters.put(key, value.text())));
    return new Autoscaling(
        mode,
        section.take("provisioningClass").map(Autoscaling::classOf).orElse(OFF.provisioningClass()),
        Map.copyOf(parameters));
  }

  private static Mode modeOf(Field mode) {
    if (mode.is("condition")) {
      return Mode.CONDITION;
    } else if (mode.is("provisioning-request")) {
      return Mode.PROVISIONING_REQUEST;
    } else if (mode.asFlag().equals(Optional.of(false))) {
      return Mode.OFF;
    }
    throw mode.mustBe("condition, provisioning-request or off");
  }

  private static String classOf(Field name) {
    if (!DOMAIN_NAME.matcher(name.text()).matches()) {
      throw name.mustBe("a name such as " + OFF.provisioningClass());
    }
    return name.text();
  }
}
