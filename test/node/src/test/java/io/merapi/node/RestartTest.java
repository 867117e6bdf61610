package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.steadily;
import static io.merapi.node.Pods.NAMES;
import static io.merapi.node.Pods.busy;
import static io.merapi.node.Pods.memory;
import static io.merapi.node.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.api.vgpu.Card;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnRealNode
class RestartTest {
  private final Cluster cluster;
  private final Worker worker;

  RestartTest(Cluster cluster, Worker worker) {
    this.cluster = cluster;
    this.worker = worker;
  }

  @Test
  void podsKeepTheirGrantsAndRestartedContainersGetThemAgainThroughEveryRestart() {
    worker.run(busy("steady", memory(3000)), pod("shaky", memory(5000)));
    Map<String, Runnable> restarts = new LinkedHashMap<>();
    // First: a kubelet may take a container that has been restarted for one that does not run, and
    // then its pod depends on a race. See docs/gpu-nodes.md.
    restarts.put("kubelet", () -> restart(Component.KUBELET));
    restarts.put("daemon", worker.daemon()::crash);
    restarts.put("extender", () -> restart(Component.EXTENDER));

    restarts.forEach((name, restart) -> {
      restart.run();
      worker.crash(() -> cluster.pod("shaky"));
      worker.run(pod("after-" + name, memory(7000)));

      for (String pod : List.of("steady", "shaky", "after-" + name)) {
        assertThat(worker.seenBy(pod))
            .as("%s after a restart of the %s", pod, name)
            .isEqualTo(worker.grantedTo(pod).getFirst());
      }
    });

    assertUndisturbed("steady");
    assertThat(worker.seenBy("shaky")).extracting(Seen::cudaBytes).containsExactly(5000L << 20);
  }

  @Test
  void aNodeThatIsDeletedAndRegisteredAgainGetsItsCardsBack() {
    worker.run(busy("steady", memory(3000)));
    List<Card> cards = worker.cards();
    long memory = worker.allocatable(NAMES.memory());

    cluster.sandbox().kill(Component.KUBELET);
    cluster.client().nodes().withName(Worker.NAME).delete();
    cluster.sandbox().start(Component.KUBELET);

    Cluster.await()
        .ignoreExceptions()
        .untilAsserted(() -> {
          assertThat(worker.cards()).isEqualTo(cards);
          assertThat(worker.allocatable(NAMES.memory())).isEqualTo(memory);
        });
    worker.run(pod("new", memory(5000)));
    assertThat(worker.seenBy("new")).isEqualTo(worker.grantedTo("new").getFirst());
    assertUndisturbed("steady");
  }

  /** C46. */
  @Test
  void aDaemonWritesNothingWhileItsCardsAreUnchangedNotEvenAsItRestarts() throws IOException {
    Daemon daemon = worker.daemon();
    List<String> before = daemon.writes();
    assertThat(before).anyMatch(write -> write.contains("/nodes/" + Worker.NAME));

    worker.run(busy("busy", memory(3000)));
    daemon.crash();

    steadily(() -> assertThat(daemon.writes()).isEqualTo(before));
  }

  private void restart(Component component) {
    cluster.sandbox().kill(component);
    cluster.sandbox().start(component);
    worker.daemon().awaitRegistered();
  }

  private void assertUndisturbed(String pod) {
    worker.awaitProgress(pod);
    assertThat(Pods.status(cluster.pod(pod)).getRestartCount()).isZero();
  }
}
