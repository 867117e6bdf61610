package io.merapi.gpu.mig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.gpu.cdi.CdiDirectory;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.cdi.RuntimeEdits;
import io.merapi.gpu.cdi.ToolkitSpecs;
import io.merapi.gpu.host.Documents;
import io.merapi.gpu.host.HostFiles;
import io.merapi.gpu.host.MissingException;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.inventory.Inventory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class MigEditsTest {
  private static final Inventory CARD =
      new Inventory(
          "580",
          List.of(new Gpu("GPU-a", 1, 0, "H100", 0, "", OptionalInt.empty(), true)),
          List.of(),
          List.of());
  private static final String OWN_NODES =
      """
      {path: /dev/nvidia1, type: c, major: 195, minor: 1},
      {path: /dev/nvidia-caps/nvidia-cap147, type: c, major: 511, minor: 147},
      {path: /dev/nvidia-caps/nvidia-cap148, type: c, major: 511, minor: 148}\
      """;

  @TempDir Path folder;
  private DriverEdits runtime;

  @BeforeEach
  void makeHost() {
    WholeFiles.write(
        folder.resolve("proc/devices"),
        "Character devices:\n234 nvidia-caps-imex-channels\n511 nvidia-caps\n");
    WholeFiles.write(
        folder.resolve("proc/driver/nvidia-caps/mig-minors"),
        """
        config 1
        gpu0/gi1/access 12
        gpu1/gi11/access 237
        gpu1/gi1/access 147
        gpu1/gi1/ci0/access 148
        gpu1/gi1/ci1/access 149
        """);
    WholeFiles.write(folder.resolve("usr/bin/nvidia-container-runtime"), "");
    runtime = RuntimeEdits.find(new HostFiles(folder));
  }

  private JsonNode edits(DriverEdits driver, int gpuInstance) throws IOException {
    var instance = new Instance(new Order("pod/a", "GPU-a", "3g.40gb", 0), "MIG-b", gpuInstance, 0);
    new CdiDirectory(folder.resolve("ours"), "merapi.io/mig")
        .write(
            "a",
            driver.version(),
            new MigEdits(folder.resolve("proc")).of(List.of(instance), CARD, driver));
    return Documents.json(Files.readString(WholeFiles.list(folder.resolve("ours")).getFirst()))
        .at("/devices/0/containerEdits");
  }

  @Test
  void takesOnlyTheControlNodesFromASpecThatHasEveryNode() throws IOException {
    WholeFiles.write(
        folder.resolve("cdi/management.yaml"),
        """
        cdiVersion: 0.5.0
        kind: management.nvidia.com/gpu
        devices:
          - name: all
            containerEdits:
              deviceNodes: [{path: /dev/nvidia0}, {path: /dev/nvidia-caps/nvidia-cap1}, {path: /dev/nvidia-uvm}]
        """);

    assertThat(edits(new ToolkitSpecs(List.of(folder.resolve("cdi"))).find("580"), 1))
        .isEqualTo(
            Documents.yaml(
                "{env: [NVIDIA_VISIBLE_DEVICES=void], deviceNodes: [{path: /dev/nvidia-uvm}, "
                    + OWN_NODES
                    + "]}"));
  }

  @Test
  void asksNvidiasRuntimeForTheInstanceAndNotItsCard() throws IOException {
    JsonNode edits = edits(runtime, 1);

    assertThat(edits.get("env")).isEqualTo(Documents.yaml("[NVIDIA_VISIBLE_DEVICES=MIG-b]"));
    assertThat(edits.get("deviceNodes")).isEqualTo(Documents.yaml("[" + OWN_NODES + "]"));
    assertThat(edits.toString()).doesNotContain("GPU-a");
  }

  @Test
  void saysWhatTheDriverDoesNotTell() {
    assertThatThrownBy(() -> edits(runtime, 2))
        .isInstanceOf(MissingException.class)
        .hasMessageContaining("mig-minors does not list gpu1/gi2/access");
    WholeFiles.delete(folder.resolve("proc/devices"));
    assertThatThrownBy(() -> edits(runtime, 1))
        .isInstanceOf(MissingException.class)
        .hasMessageContaining("cannot read");
  }
}
