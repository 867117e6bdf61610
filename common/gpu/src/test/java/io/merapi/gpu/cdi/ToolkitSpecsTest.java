package io.merapi.gpu.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.gpu.host.Documents;
import io.merapi.gpu.host.HostFiles;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.inventory.Gpu;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolkitSpecsTest {
  private static final String COMMON =
      """
      containerEdits:
        env: [NVIDIA_VISIBLE_DEVICES=void]
        hooks:
          - {hookName: createContainer, path: /usr/bin/nvidia-cdi-hook, args: [nvidia-cdi-hook, update-ldcache]}
        mounts:
          - {hostPath: /usr/lib64/libcuda.so.580.95.05, containerPath: /usr/lib64/libcuda.so.580.95.05}
      """;
  private static final String BY_UUID =
      """
      ---
      cdiVersion: 0.7.0
      kind: nvidia.com/gpu
      devices:
        - name: GPU-0
          containerEdits: {deviceNodes: [{path: /dev/nvidia0}, {path: /dev/dri/card1}], additionalGids: [44]}
        - name: GPU-1
          containerEdits: {deviceNodes: [{path: /dev/nvidia1}]}
      """
          + COMMON
          + "  deviceNodes: [{path: /dev/nvidiactl}, {path: /dev/nvidia-uvm}]";
  private static final String OPERATORS =
      """
      cdiVersion: 0.3.0
      kind: management.nvidia.com/gpu
      devices:
        - name: all
          containerEdits:
            deviceNodes:
              - {path: /dev/nvidia0, hostPath: /run/nvidia/driver/dev/nvidia0}
              - {path: /dev/nvidia1, hostPath: /run/nvidia/driver/dev/nvidia1}
              - {path: /dev/nvidia10}
              - {path: /dev/nvidia-caps/nvidia-cap1}
              - {path: /dev/nvidiactl}
              - {path: /dev/nvidia-uvm}
      """
          + COMMON;

  @TempDir Path folder;
  private ToolkitSpecs specs;

  @BeforeEach
  void look() {
    specs = new ToolkitSpecs(List.of(folder, folder.resolve("absent")));
  }

  @Test
  void copiesTheEditsOfTheGrantedCardAlone() {
    WholeFiles.write(folder.resolve("a-management.yaml"), OPERATORS);
    WholeFiles.write(folder.resolve("nvidia.yaml"), BY_UUID);
    DriverEdits driver = specs.find("580.95.05");

    assertThat(driver.version()).isEqualTo("0.7.0");
    assertThat(driver.common().toJson().toString())
        .contains("update-ldcache", "libcuda.so.580.95.05");
    assertThat(driver.forCards(List.of(card("GPU-0", 0))).toJson())
        .isEqualTo(
            Documents.yaml(
                """
                env: [NVIDIA_VISIBLE_DEVICES=void]
                deviceNodes: [{path: /dev/nvidia0}, {path: /dev/dri/card1}]
                additionalGids: [44]
                """));
  }

  @Test
  void takesOnlyTheCardsNodeAndTheControlNodesFromTheOperatorsSpec() {
    WholeFiles.write(folder.resolve("management.yaml"), OPERATORS);
    DriverEdits driver = specs.find("580.95.05");

    assertThat(driver.version()).isEqualTo("0.5.0");
    assertThat(driver.forCards(List.of(card("GPU-1", 1))).toJson().path("deviceNodes"))
        .isEqualTo(
            Documents.yaml(
                "[{path: /dev/nvidia1, hostPath: /run/nvidia/driver/dev/nvidia1}, {path: /dev/nvidiactl}, {path: /dev/nvidia-uvm}]"));
  }

  @Test
  void findsCardsThatAreNewOrHaveMoved() {
    WholeFiles.write(folder.resolve("nvidia.yaml"), BY_UUID);
    DriverEdits driver = specs.find("580.95.05");

    assertThat(driver.gap(card("GPU-1", 1))).isEmpty();
    assertThat(driver.gap(card("GPU-1", 0)))
        .get()
        .asString()
        .contains("nvidia.yaml", "nvidia-ctk cdi generate");
    assertThat(driver.gap(card("GPU-2", 2))).isPresent();
  }

  @Test
  void saysWhatIsMissingUntilTheSpecIsMended() {
    assertThatThrownBy(() -> specs.find("590.1"))
        .hasMessageContaining("no CDI spec of kind nvidia.com/gpu");

    WholeFiles.write(folder.resolve("nvidia.yaml"), "kind: [");
    assertThatThrownBy(() -> specs.find("590.1"))
        .hasMessageContaining("nvidia.yaml: it is not YAML: line 1");

    WholeFiles.write(folder.resolve("nvidia.yaml"), BY_UUID);
    assertThatThrownBy(() -> specs.find("590.1"))
        .hasMessageContaining("is for driver 580.95.05, but 590.1 is loaded");

    WholeFiles.write(folder.resolve("nvidia.yaml"), BY_UUID.replace("580.95.05", "590.1"));
    assertThat(specs.find("590.1").common().toJson().toString()).contains("libcuda.so.590.1");
  }

  @Test
  void passesOverASpecThatWasMadeBeforeCudasDeviceNode() {
    WholeFiles.write(
        folder.resolve("nvidia.yaml"), BY_UUID.replace(", {path: /dev/nvidia-uvm}", ""));
    assertThatThrownBy(() -> specs.find("580.95.05"))
        .hasMessageContaining("nvidia.yaml lacks /dev/nvidia-uvm");

    WholeFiles.write(folder.resolve("management.yaml"), OPERATORS);
    assertThat(specs.find("580.95.05").forCards(List.of(card("GPU-0", 0))).toJson().toString())
        .contains("/dev/nvidia-uvm");
  }

  @Test
  void asksNvidiasRuntimeByVariableAndByMount() {
    HostFiles host = new HostFiles(folder);
    assertThatThrownBy(() -> RuntimeEdits.find(host))
        .hasMessageContaining("no nvidia-container-runtime in /usr/bin");

    WholeFiles.write(folder.resolve("usr/local/nvidia/toolkit/nvidia-container-runtime"), "");
    assertThat(
            RuntimeEdits.find(host)
                .forCards(List.of(card("GPU-0", 0), card("GPU-1", 1)))
                .toJson()
                .toString())
        .contains("NVIDIA_VISIBLE_DEVICES=GPU-0,GPU-1", "/var/run/nvidia-container-devices/GPU-1");
  }

  private static Gpu card(String uuid, int minor) {
    return new Gpu(
        uuid, minor, minor, "NVIDIA A30", 24L << 30, "0000:1a:00.0", OptionalInt.empty(), false);
  }
}
