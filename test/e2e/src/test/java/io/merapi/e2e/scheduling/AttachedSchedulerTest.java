package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Workloads.pod;
import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.nodes;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import io.merapi.e2e.fixture.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A kube-scheduler of the operator's own, with preemption on, that calls the extender too. */
@OnSandbox
class AttachedSchedulerTest {
  private static final String NAME = "attached";
  private static final String CONFIGURATION =
      """
      apiVersion: kubescheduler.config.k8s.io/v1
      kind: KubeSchedulerConfiguration
      clientConnection: {kubeconfig: "%s"}
      leaderElection: {leaderElect: false}
      profiles: [schedulerName: %s]
      extenders:
        - urlPrefix: %s
          filterVerb: filter
          prioritizeVerb: prioritize
          bindVerb: bind
          preemptVerb: preempt
          weight: 100
          nodeCacheCapable: true
          managedResources: [name: nvidia.com/gpu]
      """;

  private final Cluster cluster;
  private final Process scheduler;

  AttachedSchedulerTest(Cluster cluster) throws IOException {
    this.cluster = cluster;
    Sandbox sandbox = cluster.sandbox();
    Path configuration =
        Files.writeString(
            sandbox.directory().resolve(NAME + ".yaml"),
            CONFIGURATION.formatted(sandbox.kubeconfig(), NAME, sandbox.endpoint("EXTENDER")));
    cluster.create(nodes("host", 2, GPU_NODE));
    scheduler =
        new ProcessBuilder(
                Command.tool("kube-scheduler").toString(),
                "--secure-port=0",
                "--config=" + configuration)
            .redirectErrorStream(true)
            .redirectOutput(sandbox.directory().resolve(NAME + ".log").toFile())
            .start();
  }

  @AfterEach
  void stopScheduler() {
    scheduler.destroyForcibly().onExit().join();
  }

  @Test
  void itsPodsArePackedWhereItAloneWouldSpreadThem() {
    cluster.submit(Gang.named("train").pods(1, "cpu=48,nvidia.com/gpu=4"));
    List<String> busy = cluster.awaitRunning("train", 1);

    cluster.create(guest("guest", "cpu=1,nvidia.com/gpu=1").build());

    assertThat(cluster.awaitRunning("guest", 1)).isEqualTo(busy);
  }

  @Test
  void itsPreemptionTakesADearerVictimRatherThanBreakAGang() {
    cluster.create(List.of(priorityClass("dear", 10), priorityClass("urgent", 1000)));
    cluster.submit(Gang.named("train").pods(2, "nvidia.com/gpu=4"));
    assertThat(cluster.awaitRunning("train", 2).stream().distinct()).hasSize(1);
    cluster.create(
        guest("victim", "nvidia.com/gpu=8")
            .editSpec()
            .withPriorityClassName("dear")
            .endSpec()
            .build());
    List<String> victimsNode = cluster.awaitRunning("victim", 1);

    cluster.create(
        guest("urgent", "nvidia.com/gpu=4")
            .editSpec()
            .withPriorityClassName("urgent")
            .endSpec()
            .build());

    assertThat(cluster.awaitRunning("urgent", 1)).isEqualTo(victimsNode);
    assertThat(cluster.pods("victim")).isEmpty();
    assertThat(cluster.nodesOf("train")).hasSize(2);
  }

  private static PodBuilder guest(String name, String resources) {
    return pod(name, resources).editSpec().withSchedulerName(NAME).endSpec();
  }
}
