package io.merapi.translate.configuration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.api.vgpu.VgpuResources;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.Policy;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceSharingTest {
  private static SchedulerConfiguration parse(String arguments, String rest) {
    String yaml =
        "actions: allocate\ntiers: [{plugins: [{name: gang}, {name: deviceshare, arguments: {%s}}]}]\n%s";
    return SchedulerConfiguration.parse(
        yaml.formatted(arguments, rest).getBytes(StandardCharsets.UTF_8));
  }

  @Test
  void thePolicyAndItsWeightAreRead() {
    SchedulerConfiguration read =
        parse(
            "deviceshare.VGPUEnable: true, deviceshare.SchedulePolicy: spread, deviceshare.ScheduleWeight: 7",
            "");

    assertThat(read.policy().has(Policy.Feature.SPREAD_CARDS)).isTrue();
    assertThat(read.policy().nodeChoice().weightOf(NodeChoice.Score.CARDS)).isEqualTo(7);
    assertThat(read.warnings()).noneMatch(warning -> warning.contains("deviceshare"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "deviceshare.VGPUEnable: false",
        "deviceshare.NodeLockEnable: true",
        "deviceshare.GPUSharingEnable: true",
        "deviceshare.SchedulePolicy: random"
      })
  void whatHasNoEffectIsReported(String argument) {
    assertThat(parse(argument, "").warnings())
        .anyMatch(warning -> warning.contains(argument.split(":")[0]));
  }

  @Test
  void evictionForCardFaultsIsOffUntilAskedFor() {
    assertThat(parse("", "").policy().has(Policy.Feature.EVICT_ON_CARD_FAULT)).isFalse();
    assertThat(
            parse("", "eviction: {onCardFault: true}")
                .policy()
                .has(Policy.Feature.EVICT_ON_CARD_FAULT))
        .isTrue();
  }

  @Test
  void theDeviceConfigurationRenamesResources() {
    VgpuResources names =
        DeviceConfiguration.resourcesIn(
            "nvidia: {resourceCountName: example.com/cards, deviceSplitCount: 4}");

    assertThat(names.number()).isEqualTo("example.com/cards");
    assertThat(names.memory()).isEqualTo(VgpuResources.DEFAULT.memory());
    assertThatThrownBy(() -> DeviceConfiguration.resourcesIn("nvidia: {resourceCoreName: cpu}"))
        .hasMessageContaining("resourceCoreName");
  }
}
