package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static io.merapi.sandbox.cluster.ClusterObjects.queue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.scheduling.Queue;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.api.vgpu.MigLayout;
import io.merapi.api.vgpu.MigLayouts;
import io.merapi.api.vgpu.MigProfile;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.sandbox.Component;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The scheduler's part of MIG, on a node whose card is published by hand. */
@OnSandbox
class MigTest {
  private static final VgpuResources VGPU = VgpuResources.DEFAULT;
  private static final String EXAMPLE = "manifests/examples/mig-inference.yaml";
  private static final MigLayout H100 =
      new MigLayout(
          List.of("GPU-cut"),
          1,
          List.of(
              new MigProfile("1g.10gb", 9_984, 1, 1, 7, List.of(0, 1, 2, 3, 4, 5, 6)),
              new MigProfile("2g.20gb", 20_096, 2, 2, 3, List.of(0, 2, 4)),
              new MigProfile("3g.40gb", 40_448, 3, 4, 2, List.of(0, 4)),
              new MigProfile("7g.80gb", 81_152, 7, 8, 1, List.of(0))),
          List.of());

  @Test
  void instancesAreChargedAsCutAndKeepTheirSlicesOverARestart(Cluster cluster) {
    cluster.create(List.of(migNode(), queue("slices", 1, VGPU.memory() + "=60000")));

    // By the amounts as written, the queue would hold both.
    cluster.submit(Gang.named("half").queue("slices").pods(1, memory(21_000)));
    cluster.awaitRunning("half", 1);
    cluster.submit(Gang.named("over").queue("slices").pods(1, memory(21_000)));
    cluster.awaitPodsWaiting("over", 1, "needs 40448", "capability of 60000");

    cluster.sandbox().kill(Component.EXTENDER);
    cluster.sandbox().start(Component.EXTENDER);
    cluster.create(
        List.of(
            pod("huge", memory(81_300)).build(),
            pod("software", memory(1))
                .editMetadata()
                .addToAnnotations(VgpuNames.MODE, Card.SHARED_MODE)
                .endMetadata()
                .build()));
    cluster.sandbox().kubectl("-n", cluster.namespace(), "create", "-f", EXAMPLE).succeeded();

    eventually(() ->
        assertThat(cluster.client().pods().list().getItems())
            .flatMap(pod -> Metadata.annotation(pod, VgpuNames.GRANTS).stream().toList())
            .containsExactlyInAnyOrder(
                "GPU-cut[3g.40gb@4-7],NVIDIA,40448,42:",
                "GPU-cut[2g.20gb@0-1],NVIDIA,20096,28:",
                "GPU-cut[2g.20gb@2-3],NVIDIA,20096,28:"));
    cluster.awaitPodsWaiting("huge", 1, "the largest MIG profile is 7g.80gb, with 81152");
    cluster.awaitPodsWaiting("software", 1, "no card outside MIG mode");
    eventually(() -> {
      Queue queue = cluster.client().resources(Queue.class).withName("slices").require();
      assertThat(queue.getStatus().allocated())
          .contains(entry(VGPU.memory(), "40448"), entry(VGPU.cores(), "42"));
      assertThat(
              cluster
                  .sandbox()
                  .metric(
                      "merapi_mig_granted_instances{NodeName=\"cut\",devID=\"GPU-cut\",profile=\"2g.20gb\"}"))
          .contains(2.0);
    });
  }

  private static String memory(int mebibytes) {
    return "%s=1,%s=%d".formatted(VGPU.number(), VGPU.memory(), mebibytes);
  }

  private static Node migNode() {
    Node node =
        node(
            "cut",
            "cpu=96,%s=7,%s=81559,%s=100".formatted(VGPU.number(), VGPU.memory(), VGPU.cores()));
    node.getMetadata().getLabels().put(GpuMode.LABEL, GpuMode.MIG);
    Card card = new Card("GPU-cut", 7, 81_559, "NVIDIA-H100", true, Card.MIG_MODE);
    Map<String, String> annotations = node.getMetadata().getAnnotations();
    annotations.put(VgpuNames.REGISTER, Card.format(List.of(card)));
    annotations.put(VgpuNames.MIG_LAYOUTS, new MigLayouts(List.of(H100), Map.of()).format());
    return node;
  }
}
