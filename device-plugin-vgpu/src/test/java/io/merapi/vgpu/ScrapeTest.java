package io.merapi.vgpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.gpu.host.HostFiles;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.inventory.CardUse;
import io.merapi.gpu.inventory.ProcessUse;
import io.merapi.gpu.plugin.metrics.Scrape;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScrapeTest {
  @TempDir Path folder;

  @Test
  void addsUpTheProcessesOfEachContainer() {
    FakeNode node = new FakeNode(folder);
    node.deviceConfig = "nvidia: {gpuMemoryFactor: 2}";
    String id = "ab".repeat(32);
    Pod pod = node.bind("web", "GPU-0,NVIDIA,2048,30:;GPU-0,NVIDIA,512,0:");
    pod.getStatus()
        .setContainerStatuses(
            List.of(
                new ContainerStatusBuilder()
                    .withName("c0")
                    .withContainerID("containerd://" + id)
                    .build()));
    WholeFiles.write(
        folder.resolve("proc/7/cgroup"),
        "0::/../../kubepods-pod1_2.slice/cri-containerd-" + id + ".scope\n");
    WholeFiles.write(folder.resolve("proc/8/cgroup"), "4:memory:/kubepods/pod1-2/" + id + "\n");
    CardUse use =
        new CardUse(
            "GPU-0",
            7000,
            45,
            List.of(
                new ProcessUse(7, 1000, 10),
                new ProcessUse(8, 2000, 15),
                new ProcessUse(9, 4000, 20)));

    String card = "{deviceidx=\"0\",deviceuuid=\"GPU-0\",zone=\"vGPU\"} ";
    String container =
        "{ctrname=\"%s\",deviceuuid=\"GPU-0\",podname=\"web\",podnamespace=\"team\",vdeviceid=\"0\",zone=\"vGPU\"} ";
    assertThat(Scrape.of(node.survey(), List.of(use), new HostFiles(folder), 0).lines())
        .doesNotHaveDuplicates()
        .contains(
            "HostGPUMemoryUsage" + card + 7000,
            "HostCoreUtilization" + card + 45,
            "merapi_vgpu_card_granted_memory_bytes" + card + (5L << 30),
            "merapi_vgpu_card_granted_cores_percent" + card + 30,
            "vGPU_device_memory_limit_in_bytes" + container.formatted("c0") + (4L << 30),
            "vGPU_device_memory_usage_in_bytes" + container.formatted("c0") + 3000,
            "Device_utilization_desc_of_container" + container.formatted("c0") + 25,
            "vGPU_device_memory_usage_in_bytes" + container.formatted("c1") + 0,
            "merapi_vgpu_missing{need=\"driver\"} 0");
  }
}
