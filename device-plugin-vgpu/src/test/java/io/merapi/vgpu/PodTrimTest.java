package io.merapi.vgpu;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.api.vgpu.VgpuRequest;
import io.merapi.gpu.grant.Grant;
import io.merapi.gpu.node.PodTrim;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PodTrimTest {
  @TempDir Path folder;

  @Test
  void keepsTheGrantsOfContainersAndSidecarsButNoBulk() {
    FakeNode node = new FakeNode(folder);
    Pod pod = node.bind("web", "GPU-0,NVIDIA,100,0:;GPU-1,NVIDIA,200,5:");
    Container sidecar = pod.getSpec().getContainers().removeLast();
    sidecar.setRestartPolicy("Always");
    sidecar.setArgs(List.of("bulk"));
    pod.getSpec().setInitContainers(List.of(sidecar));
    pod.getMetadata().getAnnotations().put("note", "bulk");

    PodTrim.apply(pod);

    assertThat(pod.toString()).doesNotContain("bulk");
    assertThat(node.survey().grants())
        .extracting(Grant::request)
        .containsExactly(new VgpuRequest("c0", 1, 100, 0, 0), new VgpuRequest("c1", 1, 200, 0, 5));
  }
}
