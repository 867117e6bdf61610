package io.merapi.e2e.scheduling;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.e2e.fixture.Workloads.WHOLE_NODE;
import static io.merapi.e2e.fixture.Workloads.priorityClass;
import static io.merapi.sandbox.cluster.ClusterObjects.GPU_NODE;
import static io.merapi.sandbox.cluster.ClusterObjects.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.e2e.fixture.Command;
import io.merapi.e2e.fixture.Gang;
import io.merapi.e2e.fixture.OnSandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A shadow, with an administrator's rights, of a scheduler for which the test binds pods. */
@OnSandbox
class ShadowTest {
  private static final String NAME = "incumbent";

  private final Cluster cluster;
  private final Path log;
  private final Process shadow;

  ShadowTest(Cluster cluster) throws IOException {
    this.cluster = cluster;
    log = cluster.sandbox().directory().resolve("logs/shadow.log");
    ProcessBuilder command =
        new ProcessBuilder(
            Command.ROOT.resolve("bin/extender").toString(),
            "--shadow",
            "--scheduler-name=" + NAME,
            "--kubeconfig=" + cluster.sandbox().kubeconfig(),
            "--health-address=127.0.0.1:0",
            "--metrics-address=127.0.0.1:0");
    command.environment().put("JAVA_OPTS", Command.CHEAP_JVM);
    shadow = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  @AfterEach
  void stopShadow() {
    shadow.destroyForcibly().onExit().join();
  }

  @Test
  void itTellsWhatItWouldDoAndChangesNothing() {
    String here = cluster.namespace() + "/";
    cluster.create(List.of(node("small", "cpu=8,nvidia.com/gpu=4"), node("large", GPU_NODE)));
    cluster.create(priorityClass("urgent", 1000));

    cluster.submit(gang("train", 1));
    awaitLine("Would bind " + here + "train-0 to large");
    cluster.submit(gang("wide", 2));
    awaitLine("PodGroup " + here + "wide", "nvidia.com/gpu");
    assertThat(cluster.nodesOf("train")).isEmpty();

    cluster.bindByHand("train-0", "large");
    cluster.awaitRunning("train", 1);
    cluster.submit(gang("rush", 1).priorityClass("urgent"));
    awaitLine("Would evict " + here + "train-0 for PodGroup " + here + "rush");
    awaitLine("Would hold back PodGroup " + here + "rush");

    steadily(() -> assertThat(cluster.nodesOf("train")).containsExactly("large"));
    assertThat(Stream.of("wide-0", "wide-1", "rush-0").map(cluster::pod))
        .extracting(Pod::getMetadata)
        .allSatisfy(pod -> assertThat(pod.getManagedFields()).hasSize(1));
    assertThat(log).content().doesNotContain("a shadow writes nothing", "to terminate");
  }

  private static Gang gang(String name, int pods) {
    return Gang.named(name)
        .pods(pods, WHOLE_NODE, pod -> pod.editSpec().withSchedulerName(NAME).endSpec());
  }

  private void awaitLine(String... parts) {
    eventually(() ->
        assertThat(Files.readAllLines(log)).anySatisfy(line -> assertThat(line).contains(parts)));
  }
}
