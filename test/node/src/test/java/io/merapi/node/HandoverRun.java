package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.node.Pods.NAMES;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.Quantities;
import io.merapi.api.vgpu.GpuMode;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Sandbox;
import io.merapi.kube.MergePatch;
import io.merapi.kubelet.Device;
import io.merapi.kubelet.DeviceHandler;
import io.merapi.kubelet.DevicePlugin;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * A node goes from a stand-in for Volcano's device plugin to Merapi's, too early. It waits out the
 * kubelet's five minutes, so it is no part of {@code make test}.
 */
class HandoverRun {
  private static final int DEVICES = 64;

  /** It adds nothing to containers. What matters is that the kubelet counts its devices. */
  private static final class StandIn implements DeviceHandler {
    @Override
    public Additions allocate(Set<String> ids) {
      return new Additions(List.of(), List.of());
    }

    @Override
    public void prepare(Set<String> ids) {}
  }

  @Test
  void aNodeTakesNewPodsOnlyOnceTheKubeletHasForgottenVolcanosPlugin() {
    try (Sandbox sandbox = Worker.start("handover", ProcessHandle.current());
        Cluster cluster = new Cluster(sandbox)) {
      Worker worker = new Worker(cluster);
      Daemon daemon = worker.daemon();
      label(cluster, worker, "volcano");
      eventually(() ->
          assertThat(sandbox.client().pods().inNamespace(Sandbox.NAMESPACE).list().getItems())
              .isEmpty());
      List<DevicePlugin> plugins = startVolcanosPlugins(worker);
      worker.run(Pods.pod("old", Pods.memory(8)).editSpec().withNodeName(Worker.NAME).endSpec());

      label(cluster, worker, null);
      worker.awaitProblem("pods still have shares from Volcano's device plugin");
      cluster.create(Pods.pod("new", Pods.memory(1024)).build());
      worker.crash(() -> cluster.pod("old"));

      plugins.forEach(DevicePlugin::close);
      Cluster.await()
          .atMost(Duration.ofMinutes(7))
          .until(() ->
              Quantities.amounts(worker.node().getStatus().getCapacity()).get(NAMES.memory()) == 0);
      steadily(() -> assertThat(cluster.pod("new").getSpec().getNodeName()).isNull());
      worker.awaitProblem("pods still have shares");
      assertThat(Pods.status(cluster.pod("old")).getState().getRunning()).isNotNull();

      cluster.client().pods().withName("old").delete();
      worker.awaitReady("new");
      daemon.awaitRegistered();
      assertThat(worker.seenBy("new")).isEqualTo(worker.grantedTo("new").getFirst());
      worker.deletePods();
    }
  }

  private static List<DevicePlugin> startVolcanosPlugins(Worker worker) {
    List<Device> devices =
        IntStream.range(0, DEVICES).mapToObj(id -> new Device("GPU-" + id, true)).toList();
    return Stream.of(NAMES.number(), NAMES.memory(), NAMES.cores())
        .map(resource -> {
          var plugin =
              new DevicePlugin(
                  worker.file("var/lib/kubelet"),
                  resource.replace("volcano.sh/", "") + ".sock",
                  new StandIn());
          plugin.offer(resource, devices);
          eventually(() -> assertThat(worker.allocatable(resource)).isEqualTo(DEVICES));
          return plugin;
        })
        .toList();
  }

  private static void label(Cluster cluster, Worker worker, @Nullable String mode) {
    MergePatch.of(worker.node())
        .set(mode, "metadata", "labels", GpuMode.LABEL)
        .apply(cluster.client());
  }
}
