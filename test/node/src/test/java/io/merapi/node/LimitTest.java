package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.node.Pods.NAMES;
import static io.merapi.node.Pods.busy;
import static io.merapi.node.Pods.memory;
import static io.merapi.node.Pods.on;
import static io.merapi.node.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.api.vgpu.Grants;
import io.merapi.api.vgpu.Share;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.ShippedQueries.Exporter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnRealNode
class LimitTest {
  private final Cluster cluster;
  private final Worker worker;

  LimitTest(Cluster cluster, Worker worker) {
    this.cluster = cluster;
    this.worker = worker;
  }

  @Test
  void aContainerSeesItsShareAndIsRefusedTheNextByteWhileItsNeighbourGoesOn() {
    String card = worker.uuid(3);
    worker.run(
        on(card, busy("neighbour", memory(2048))),
        on(card, pod("tenant", memory(4096)))
            .editSpec()
            .withNewSecurityContext()
            .withRunAsUser(1000L)
            .endSecurityContext()
            .endSpec());
    worker.awaitProgress("neighbour");

    assertThat(worker.seenBy("tenant")).containsExactly(Seen.card(card, 4096));
    assertThat(worker.exec("tenant", "ls /dev/nvidia[0-9]*").succeeded().lines())
        .containsExactly("/dev/nvidia3");
    assertThat(worker.exec("tenant", "cuda-probe fill").succeeded())
        .contains("filled total=4294967296 used=4294967296", "refused the next byte");

    worker.awaitProgress("neighbour");
    assertThat(Pods.status(cluster.pod("neighbour")).getRestartCount()).isZero();
  }

  /** C49. */
  @Test
  void twelveGibibytesAreRefusedAtFourWhicheverCallAsksForThem() {
    worker.run(pod("tenant", memory(4096)));

    for (String call :
        List.of("pool", "async", "plain", "pitched", "managed", "virtual", "array", "graph")) {
      // The context takes 256 MiB, so a fourth step is too much.
      assertThat(worker.exec("tenant", "cuda-probe allocate " + call + " 12GiB 1GiB").failed())
          .contains(
              "refused after %d bytes by %s: CUDA_ERROR_OUT_OF_MEMORY".formatted(3L << 30, call));
    }
  }

  @Test
  void theProcessesOfAContainerShareItsLimitAndAKilledOneGivesItsMemoryBack() {
    worker.run(pod("tenant", memory(4096)));

    worker
        .exec(
            "tenant",
            "cuda-probe hold 2GiB >/tmp/first 2>&1 & until grep -q holding /tmp/first; do sleep 0.1; done; echo $! >/tmp/pid")
        .succeeded();
    assertThat(worker.exec("tenant", "cuda-probe allocate plain 2GiB").failed())
        .contains("CUDA_ERROR_OUT_OF_MEMORY");

    worker.exec("tenant", "kill -KILL $(cat /tmp/pid)").succeeded();
    eventually(() -> worker.exec("tenant", "cuda-probe allocate plain 3GiB").succeeded());
  }

  @Test
  void aPodGetsNothingMoreBySettingItsOwnVariables() {
    String card = worker.uuid(1);
    List<EnvVar> variables =
        Map.of(
                "CUDA_DEVICE_MEMORY_LIMIT_0", "65536m",
                "CUDA_DISABLE_CONTROL", "true",
                "MERAPI_LIMITER_DIRECTORY", "/tmp",
                "NVIDIA_VISIBLE_DEVICES", "all")
            .entrySet()
            .stream()
            .map(each -> new EnvVar(each.getKey(), each.getValue(), null))
            .toList();
    worker.run(
        on(card, pod("greedy", memory(1024)))
            .editSpec()
            .editFirstContainer()
            .withEnv(variables)
            .endContainer()
            .endSpec());
    worker
        .exec("greedy", "mkdir /tmp/state && echo '" + card + " 68719476736 0' >/tmp/limits")
        .succeeded();

    assertThat(worker.seenBy("greedy")).containsExactly(Seen.card(card, 1024));
    assertThat(worker.exec("greedy", "env -i /bin/cuda-probe allocate plain 2GiB").failed())
        .contains("CUDA_ERROR_OUT_OF_MEMORY");
    assertThat(worker.exec("greedy", "echo >/usr/local/merapi/limits").failed())
        .contains("Read-only");
    cluster.awaitEvent("greedy", "VgpuLimitKept", "CUDA_DISABLE_CONTROL");
  }

  @Test
  void aPodThatNamesTheNodeItselfGetsNoCardAndIsToldWhy() {
    PodBuilder pod = pod("intruder", memory(1024)).editSpec().withNodeName(Worker.NAME).endSpec();
    var forged =
        new PodBuilder(pod.build())
            .editMetadata()
            .addToAnnotations(VgpuNames.GRANT_NODE, Worker.NAME)
            .addToAnnotations(
                VgpuNames.GRANTS,
                Grants.format(List.of(List.of(new Share(worker.uuid(0), 1024, 0)))))
            .endMetadata()
            .build();
    assertThatThrownBy(() -> cluster.create(forged))
        .hasMessageContaining("ValidatingAdmissionPolicy");

    cluster.create(pod.build());

    cluster.awaitEvent("intruder", "Failed", "the pod has no grant", "no nodeName");
    assertThat(Pods.status(cluster.pod("intruder")).getContainerID()).isNull();
  }

  @Test
  void theDaemonReportsWhatEachCardAndContainerIsGrantedAndUses() {
    String card = worker.uuid(5);
    worker.run(
        on(card, busy("busy", memory(4096) + "," + NAMES.cores() + "=30")),
        on(card, pod("idle", memory(2048))));
    Daemon daemon = worker.daemon();
    String ofCard = "deviceuuid=\"" + card + "\"";
    long held = (1024 + 256L) << 20; // With its context.

    eventually(() ->
        assertThat(daemon.metric("vGPU_device_memory_usage_in_bytes", ofCard, "podname=\"busy\""))
            .isEqualTo(held));
    eventually(() ->
        assertThat(daemon.metric("Device_utilization_desc_of_container", "podname=\"busy\""))
            .isPositive());
    assertThat(daemon.metric("vGPU_device_memory_usage_in_bytes", "podname=\"idle\"")).isZero();
    assertThat(
            daemon.metric(
                "vGPU_device_memory_limit_in_bytes", "podname=\"busy\"", "ctrname=\"main\""))
        .isEqualTo(4096L << 20);
    assertThat(daemon.metric("merapi_vgpu_container_granted_cores_percent", "podname=\"busy\""))
        .isEqualTo(30);
    assertThat(daemon.metric("merapi_vgpu_card_granted_memory_bytes", ofCard))
        .isEqualTo(6144L << 20);
    assertThat(daemon.metric("HostGPUMemoryUsage", ofCard)).isGreaterThanOrEqualTo(held);
    Exporter.VGPU.assertServedIn(daemon.metrics());
  }
}
