package io.merapi.node;

import static io.merapi.e2e.fixture.Cluster.eventually;
import static io.merapi.node.Pods.busy;
import static io.merapi.node.Pods.memory;
import static io.merapi.node.Pods.on;
import static io.merapi.node.Pods.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.e2e.fixture.Cluster;
import io.merapi.sandbox.Component;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

@OnRealNode
class FaultTest {
  private final Cluster cluster;
  private final Worker worker;

  FaultTest(Cluster cluster, Worker worker) {
    this.cluster = cluster;
    this.worker = worker;
  }

  /** C47. */
  @Test
  void anApplicationsXidIsIgnoredAndAFailedCardIsWithdrawnUntilItIsReset() {
    String sound = worker.uuid(0);
    String failing = worker.uuid(1);
    worker.run(on(sound, busy("spared", memory(2048))), on(failing, busy("struck", memory(2048))));
    int restarts = worker.daemon().restarts();

    worker.gpus("xid", sound, 13);
    worker.gpus("xid", failing, 119);

    cluster.awaitEvent("struck", "GpuFault", failing, "119");
    eventually(() ->
        assertThat(worker.cards())
            .filteredOn(card -> !card.healthy())
            .extracting(Card::uuid)
            .containsExactly(failing));
    assertThat(worker.annotation(VgpuNames.FAULTS).orElse(""))
        .contains(failing, "119")
        .doesNotContain(sound);
    assertThat(cluster.events("spared")).extracting(Event::getReason).doesNotContain("GpuFault");
    cluster.create(on(failing, pod("later", memory(1024))).build());
    cluster.awaitPodsWaiting("later", 1, "card");

    cluster.client().pods().withName("struck").delete();
    worker.gpus("reset", failing, 120);

    worker.awaitReady("later");
    assertThat(worker.seenBy("later")).containsExactly(Seen.card(failing, 1024));
    assertThat(worker.annotation(VgpuNames.FAULTS)).isEmpty();
    assertThat(worker.daemon().restarts()).isEqualTo(restarts);
    worker.awaitProgress("spared");
  }

  @Test
  void withoutADriverTheDaemonStaysUpAndSaysWhyUntilOneIsInstalled() {
    worker.enter("simulated-driver", "remove");
    try {
      worker.daemon().crash();
      worker.awaitProblem("no NVIDIA driver is installed");
      worker.awaitOffering(0);
      cluster.create(pod("patient", memory(1024)).build());
      cluster.awaitPodsWaiting("patient", 1, "vgpu");
      assertThat(worker.daemon().metric("merapi_vgpu_missing", "need=\"driver\"")).isOne();
    } finally {
      worker.enter("simulated-driver", "install");
    }

    worker.awaitReady("patient");
    assertThat(worker.seenBy("patient")).isEqualTo(worker.grantedTo("patient").getFirst());
    assertThat(worker.annotation(VgpuNames.PROBLEM)).isEmpty();
  }

  @Test
  void aLostDriverWithdrawsEveryCardUntilItIsBack() {
    worker.run(pod("survivor", memory(2048)));
    int restarts = worker.daemon().restarts();

    worker.gpus("lose-driver");
    try {
      worker.awaitProblem("driver");
      cluster.awaitEvent(
          Worker.NAME, "VgpuUnavailable", worker.annotation(VgpuNames.PROBLEM).orElseThrow());
    } finally {
      worker.gpus("load-driver");
    }

    worker.awaitOffering(Worker.CARDS);
    assertThat(worker.seenBy("survivor")).isEqualTo(worker.grantedTo("survivor").getFirst());
    assertThat(worker.daemon().restarts()).isEqualTo(restarts);
  }

  @Test
  void aRuntimeThatIgnoresCdiFailsTheContainerAndTheNodeSaysWhy() throws IOException {
    Path file = cluster.sandbox().state("containerd.toml");
    String configuration = Files.readString(file);
    restartContainerd(file, configuration.replace("enable_cdi = true", "enable_cdi = false"));
    try {
      cluster.create(
          pod("unserved", memory(1024)).editSpec().withRestartPolicy("Never").endSpec().build());

      cluster.awaitPhase("unserved", "Failed");
      assertThat(Pods.status(cluster.pod("unserved")).getState().getTerminated().getMessage())
          .contains("container-runtime-ignores-CDI");
      worker.awaitProblem("enable_cdi = true");
    } finally {
      restartContainerd(file, configuration);
      // Or it would distrust the runtime for some minutes yet.
      worker.daemon().crash();
    }
  }

  private void restartContainerd(Path file, String configuration) throws IOException {
    Files.writeString(file, configuration);
    cluster.sandbox().stop(Component.CONTAINERD);
    cluster.sandbox().start(Component.CONTAINERD);
  }
}
