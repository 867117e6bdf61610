package io.merapi.translate.configuration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.engine.spec.Policy;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoscalingTest {
  @ParameterizedTest
  @CsvSource({
    "'', OFF, false",
    "mode: off, OFF, false",
    "mode: false, OFF, false",
    "mode: condition, CONDITION, true",
    "mode: provisioning-request, PROVISIONING_REQUEST, true"
  })
  void theModeSwitchesTheFeature(String section, Autoscaling.Mode mode, boolean isOn) {
    SchedulerConfiguration configuration = parse(section);
    assertThat(configuration.autoscaling().mode()).isEqualTo(mode);
    assertThat(configuration.policy().has(Policy.Feature.AUTOSCALING)).isEqualTo(isOn);
    assertThat(configuration.warnings()).isEmpty();
  }

  @Test
  void aClassAndItsParametersCanBeChosen() {
    assertThat(
            parse("mode: provisioning-request, provisioningClass: a.example, parameters: {b: '1'}")
                .autoscaling())
        .isEqualTo(
            new Autoscaling(Autoscaling.Mode.PROVISIONING_REQUEST, "a.example", Map.of("b", "1")));
  }

  @Test
  void aClassWithoutRequestsIsReported() {
    assertThat(parse("mode: condition, provisioningClass: a.example").warnings())
        .containsExactly("autoscaling.provisioningClass needs the mode provisioning-request");
  }

  @ParameterizedTest
  @CsvSource({
    "mode: on, autoscaling.mode must be condition",
    "mod: condition, autoscaling.mod is unknown",
    "provisioningClass: Not A Name, autoscaling.provisioningClass must be a name",
    "parameters: {a: [b]}, autoscaling.parameters.a must be text"
  })
  void aWrongSettingIsNamed(String section, String message) {
    assertThatThrownBy(() -> parse(section))
        .isInstanceOf(InvalidConfigurationException.class)
        .hasMessageStartingWith(message);
  }

  private static SchedulerConfiguration parse(String section) {
    return SchedulerConfiguration.parse(
        "actions: allocate\ntiers: [plugins: [name: gang]]\nautoscaling: {%s}"
            .formatted(section)
            .getBytes(StandardCharsets.UTF_8));
  }
}
