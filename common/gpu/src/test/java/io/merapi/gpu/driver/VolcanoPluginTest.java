package io.merapi.gpu.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.vgpu.VgpuResources;
import io.merapi.kubelet.PodResources.Holding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VolcanoPluginTest {
  private static final VgpuResources NAMES = VgpuResources.DEFAULT;

  @TempDir Path kubelet;

  @Test
  void aNodeIsHeldUntilThePodsHaveEndedAndThePluginIsForgotten() throws IOException {
    List<Holding> holdings =
        new ArrayList<>(List.of(new Holding("team", "old", "main", NAMES.memory(), Set.of("0"))));
    var plugin = new VolcanoPlugin(kubelet, () -> holdings);
    record(NAMES.memory(), NAMES.cores());
    assertThat(plugin.hold(NAMES)).get().asString().contains("pods still have shares");

    holdings.clear();
    assertThat(plugin.hold(NAMES)).get().asString().contains("five minutes");

    record(NAMES.memory(), "example.com/network-card");
    assertThat(plugin.hold(NAMES)).isEmpty();
  }

  @Test
  void aKubeletThatCannotAnswerHoldsOnlyANodeThatHadSuchPods() throws IOException {
    var plugin =
        new VolcanoPlugin(
            kubelet,
            () -> {
              throw new IOException("too large");
            });
    assertThat(plugin.hold(NAMES)).isEmpty();

    record(NAMES.number(), NAMES.number());
    assertThat(plugin.hold(NAMES)).isEmpty();

    record(NAMES.cores(), NAMES.number());
    assertThat(plugin.hold(NAMES)).isPresent();

    write("{\"Data\": {\"PodDev");
    assertThat(plugin.hold(NAMES)).isEmpty();
  }

  private void record(String allocated, String registered) throws IOException {
    write(
        """
        {"Data": {
          "PodDeviceEntries": [{"PodUID": "uid", "ContainerName": "main", "ResourceName": "%s",
                                "DeviceIDs": {"-1": ["0"]}, "AllocResp": ""}],
          "RegisteredDevices": {"%s": []}},
         "Checksum": 1}
        """
            .formatted(allocated, registered));
  }

  private void write(String text) throws IOException {
    Path folder = Files.createDirectories(kubelet.resolve("device-plugins"));
    Files.writeString(folder.resolve("kubelet_internal_checkpoint"), text);
  }
}
