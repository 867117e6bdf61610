package io.merapi.gpu.plugin.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.inventory.Gpu;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsReaderTest {
  @Test
  void theNodesEntryOverridesTheDeviceConfig() {
    SettingsReader.Reading reading =
        read(
            """
            nvidia:
              resourceCountName: example.com/gpu
              overwriteEnv: false
              defaultMemory: 0
              deviceMemoryScaling: 1.0
              deviceSplitCount: 4
              deviceCoreScaling: 0.5
              gpuMemoryFactor: 10
            """,
            """
            {"nodeconfig": [
              {"name": "other", "devicesplitcount": "broken"},
              {"name": "here", "operatingmode": "mig", "DeviceSplitCount": 6, "devicecorescaling": 0, "migstrategy": "none",
               "filterdevices": {"uuid": ["GPU-a"], "index": [3]}}]}
            """);

    VgpuResources usual = VgpuResources.DEFAULT;
    Units units =
        new Units(
            new VgpuResources("example.com/gpu", usual.memory(), usual.percentage(), usual.cores()),
            10);
    assertThat(reading.settings())
        .isEqualTo(new Settings(units, 6, 50, true, Set.of("GPU-a", "3"), List.of()));
    assertThat(reading.notices()).isEmpty();
  }

  @Test
  void reportsWhatHasNoEffect() {
    assertThat(
            read(
                    "nvidia: {defaultMemory: 2048, deviceSplitCont: 4, knownMigGeometries: []}",
                    "{\"nodeconfig\": [{\"name\": \"here\", \"devicememoryscaling\": 1.8}]}")
                .notices())
        .containsExactly(
            "in ConfigMap ns/map, these have no effect: nvidia.defaultMemory, nvidia.deviceSplitCont, nvidia.knownMigGeometries",
            "in ConfigMap ns/map, these have no effect: nodeconfig[0].devicememoryscaling");
  }

  @Test
  void anEntryOrAFileThatHasLostItsTextIsNotPassedOver() {
    assertThat(read(null, "{\"nodeconfig\": [{\"operatingmode\": \"mig\"}]}").notices())
        .singleElement()
        .asString()
        .endsWith("nodeconfig[0] (its name is no node's)");
    assertThatThrownBy(() -> read(null, "\n"))
        .hasMessage("ConfigMap ns/map has nothing under the key config.json");
  }

  @Test
  void readsWhatWindowsSaves() {
    assertThat(
            read(
                    "\uFEFFnvidia:\r\n  gpuMemoryFactor: 2\r\n",
                    "\uFEFF{\r\n\t\"nodeconfig\": []\r\n}")
                .settings()
                .units()
                .memoryFactor())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nvidia: [                                           | it is not YAML: line 1
          gpuMemoryFactor: 10                                 | it has no section nvidia
          {nvidia: , gpuMemoryFactor: 10}                     | it has no section nvidia
          nvidia: 3                                           | nvidia is not a mapping
          nvidia: {gpuMemoryFactor: ten}                      | nvidia.gpuMemoryFactor is "ten", not a number
          nvidia: {gpuMemoryFactor: 1.5}                      | nvidia.gpuMemoryFactor is 1.5, not a whole number
          nvidia: {gpuMemoryFactor: 1, gpuMemoryFactor: 2}    | duplicate key gpuMemoryFactor
          nvidia: {deviceSplitCount: -1}                      | not a number from 0 to 1000
          nvidia: {resourceMemoryName: memory}                | not a resource's name
          nvidia: {resourceMemoryName: volcano.sh/vgpu-cores} | two resources the same name
          """)
  void namesWhatIsWrongInTheDeviceConfig(String text, String message) {
    assertThatThrownBy(() -> read(text, null))
        .hasMessageStartingWith("ConfigMap ns/map, key device-config.yaml: ")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"nodeconfig": [}                                                     | it is not JSON: line 1
          {"nodeconfig": {}}                                                    | nodeconfig is {}, not a list
          {"nodeconfig": [{"name": "here", "operatingmode": "mps"}]}            | nodeconfig[0].operatingmode is "mps", not hami-core or mig
          {"nodeconfig": [{"name": "here", "filterdevices": {"index": ["a"]}}]} | nodeconfig[0].filterdevices.index is "a"
          """)
  void namesWhatIsWrongInTheNodeConfig(String text, String message) {
    assertThatThrownBy(() -> read(null, text)).hasMessageContaining(message);
  }

  @Test
  void theMigDaemonReadsTheGeometries() {
    SettingsReader.Reading reading =
        readForMig(
            """
            - models: [A30, A100-80GB-PCIe]
              allowedGeometries:
              - group: group1
                geometries: [{name: 2g.12gb, memory: 12288, count: 1}, {name: 1g.6gb, count: 2, colour: red}]
            """);

    Settings settings = reading.settings();
    assertThat(settings.geometriesOf(card("NVIDIA A100 80GB PCIe")))
        .containsExactly(Map.of("2g.12gb", 1, "1g.6gb", 2));
    assertThat(settings.geometriesOf(card("NVIDIA A100-SXM4-80GB"))).isEmpty();
    assertThat(settings.exclusion(card("NVIDIA A30"), true)).isEmpty();
    assertThat(reading.notices())
        .singleElement()
        .asString()
        .endsWith(
            "no effect: nvidia.knownMigGeometries[0].allowedGeometries[0].geometries[1].colour, memory in nvidia.knownMigGeometries (NVML gives it)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [{allowedGeometries: []}]                                               | [0].models is missing or empty
          [{models: A30}]                                                         | [0].models is "A30", not a list
          [{models: [A30]}]                                                       | [0].allowedGeometries is missing or empty
          [{models: [A30], allowedGeometries: [[{name: 1g.6gb}]]}]                | [0].allowedGeometries[0] is not a mapping
          [{models: [A30], allowedGeometries: [{group: a}]}]                      | [0].geometries is missing or empty
          [{models: [A30], allowedGeometries: [{geometries: [{name: 1g.6gb}]}]}]  | geometries[0].count is missing or empty
          [{models: [A30], allowedGeometries: [{geometries: [{name: 1g 6gb}]}]}]  | not a profile's name
          """)
  void namesWhatIsWrongInTheGeometries(String text, String message) {
    assertThatThrownBy(() -> readForMig(text)).hasMessageContaining(message);
  }

  private static Gpu card(String model) {
    return new Gpu("GPU-0", 0, 0, model, 1 << 30, "", OptionalInt.empty(), true);
  }

  private static SettingsReader.Reading readForMig(String geometries) {
    String devices = "nvidia:\n  knownMigGeometries:\n" + geometries.indent(4);
    return SettingsReader.read(
        configMap(SettingsReader.DEVICE_KEY, devices), Optional.empty(), "here", true);
  }

  private static SettingsReader.Reading read(String devices, String nodes) {
    return SettingsReader.read(
        configMap(SettingsReader.DEVICE_KEY, devices),
        configMap(SettingsReader.NODE_KEY, nodes),
        "here",
        false);
  }

  private static Optional<ConfigMap> configMap(String key, String text) {
    ObjectMeta name = new ObjectMetaBuilder().withNamespace("ns").withName("map").build();
    return Optional.ofNullable(text)
        .map(_ -> new ConfigMapBuilder().withMetadata(name).addToData(key, text).build());
  }
}
