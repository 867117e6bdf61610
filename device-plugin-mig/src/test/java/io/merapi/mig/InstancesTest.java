package io.merapi.mig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodResourceClaimBuilder;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.mig.Order;
import io.merapi.gpu.node.ClaimedCards;
import io.merapi.gpu.node.MigModes;
import io.merapi.gpu.node.Owners;
import io.merapi.gpu.plugin.container.Holder;
import io.merapi.kubelet.RefusedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The life of instances on one simulated H200. */
class InstancesTest {
  @TempDir Path folder;

  private MigNode node;

  @BeforeEach
  void start() {
    node = new MigNode(folder, "H200", true);
    node.tend();
  }

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void eachGrantIsCutAndGoesWithItsPodWhileItsNeighboursStay() throws IOException {
    node.bind("small", "1g.18gb", 0);
    node.bind("medium", "2g.35gb", 2);
    node.bind("large", "3g.71gb", 4);
    node.tend();
    assertThat(node.hardware()).containsExactly("1g.18gb@0", "2g.35gb@2", "3g.71gb@4");
    String large = node.uuidAt(4);
    assertThat(node.start(node.admit("large")))
        .contains(large, "/dev/nvidia0", "/dev/nvidia-caps/")
        .doesNotContain(node.uuidAt(0));

    node.end("small");
    node.end("medium");
    node.bind("larger", "4g.71gb", 0);
    node.tend();

    assertThat(node.hardware()).containsExactly("4g.71gb@0", "3g.71gb@4");
    assertThat(node.uuidAt(4)).isEqualTo(large);
    assertThat(node.blocked()).isEmpty();
    assertThat(node.notices()).isEmpty();
  }

  @Test
  void anInstanceStaysForAContainerThatTheWatchHasNotShownYet() throws IOException {
    node.bind("early", "1g.18gb", 0);
    node.start(node.admit("early"));
    node.pods.clear();

    node.tend();

    assertThat(node.hardware()).containsExactly("1g.18gb@0");
    assertThat(node.blocked()).isEmpty();
  }

  @Test
  void aNewGrantWaitsForTheBusyInstanceOfAnEndedPod() throws IOException {
    node.bind("old", "2g.35gb", 0);
    node.tend();
    Process straggler = node.machine.occupyInstance(0, 0);
    node.end("old");
    node.bind("new", "3g.71gb", 0);
    Holder waiting = node.admit("new");

    node.tend();
    node.tendAfter(23);
    assertThat(node.hardware()).containsExactly("2g.35gb@0");
    assertThat(node.blocked()).containsExactly(0, 1);
    assertThat(node.failures()).isEmpty();
    assertThatThrownBy(() -> node.start(waiting))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("still in use");

    straggler.destroyForcibly().onExit().join();
    assertThat(node.start(waiting)).contains(node.uuidAt(0));
    node.tendAfter(1);
    assertThat(node.hardware()).containsExactly("3g.71gb@0");
    assertThat(node.blocked()).isEmpty();
    assertThat(node.failures()).isEmpty();
  }

  @Test
  void itDoesNotWaitForEver() throws IOException {
    node.bind("old", "2g.35gb", 0);
    node.tend();
    node.machine.occupyInstance(0, 0);
    node.end("old");
    node.bind("new", "3g.71gb", 0);

    node.tend();
    node.tendAfter(24);

    assertThat(node.failures()).containsOnlyKeys("new");
    assertThat(node.blocked()).containsExactly(0, 1);
  }

  @Test
  void aForeignInstanceIsLeftAloneAndBlocksOnlyItsSlices() {
    node.machine.run("cut 0 2g.35gb 2");
    node.bind("unlucky", "2g.35gb", 2);

    node.tend();
    node.tendAfter(2);

    assertThat(node.failures().get("unlucky")).contains("Merapi did not create");
    assertThat(node.blocked()).containsExactly(2, 3);
    assertThat(node.notices())
        .singleElement()
        .asString()
        .contains("2g.35gb@2-3", "leaves it alone");
    node.end("unlucky");
    node.tend();
    assertThat(node.hardware()).containsExactly("2g.35gb@2");
  }

  @Test
  void aFailedCreationFailsItsPodAndRestsTheCardLongerEachTime() {
    node.machine.run("fail-creation 0 compute");

    for (int rest : List.of(6, 24, 96)) {
      node.bind("doomed", "1g.18gb", 0);
      node.tend();
      assertThat(node.failures()).isEmpty();
      node.tendAfter(24);
      assertThat(node.failures().get("doomed")).contains("cannot cut", "1g.18gb");
      assertThat(node.hardware()).isEmpty();

      node.end("doomed");
      node.tendAfter(rest - 1);
      assertThat(node.failures()).isEmpty();
      assertThat(node.blocked()).hasSize(8);
      assertThat(node.notices())
          .singleElement()
          .asString()
          .contains("takes no new pod for " + 5 * rest + " s");
      node.tendAfter(1);
      assertThat(node.blocked()).isEmpty();
    }
  }

  @Test
  void aPodThatWasGivenUpOnNeverStartsEvenAfterARestart() {
    node.machine.run("fail-creation 0 gpu");
    node.bind("doomed", "1g.18gb", 0);
    Holder doomed = node.admit("doomed");
    node.tend();
    node.tendAfter(24);
    node.machine.run("fail-creation 0 off");

    node.restart();
    node.tend();

    assertThat(node.failures()).containsOnlyKeys("doomed");
    assertThatThrownBy(() -> node.start(doomed)).hasMessageContaining("cannot cut");
    assertThat(node.hardware()).isEmpty();
  }

  @Test
  void aRunningContainerIsNeverGivenUpOnButItsSpecGoesWithItsInstance() {
    node.bind("running", "1g.18gb", 0);
    node.tend();
    node.admit("running");
    node.markRunning("running");
    node.bind("neighbour", "1g.18gb", 1);
    node.tend();
    assertThat(node.renewed).isEmpty();
    node.machine.run("destroy 0 0");
    node.machine.run("fail-creation 0 gpu");

    node.tend();
    node.tendAfter(1000);

    assertThat(node.failures()).isEmpty();
    assertThat(node.renewed).containsExactly("running");
  }

  @Test
  void aFinishedContainerCostsItsPodNothingUnlessItWaitsToRestart() {
    Pod pod = node.bind("uploading", "1g.18gb", 0);
    node.markRunning("uploading");
    ContainerStatus status = pod.getStatus().getContainerStatuses().getFirst();
    status.setState(new ContainerStateBuilder().withNewTerminated().endTerminated().build());
    node.machine.run("fail-creation 0 gpu");
    node.tend();
    node.tendAfter(1000);
    assertThat(node.failures()).isEmpty();

    status.setState(new ContainerStateBuilder().withNewWaiting().endWaiting().build());
    node.tend();
    node.tendAfter(2);
    assertThat(node.failures()).containsOnlyKeys("uploading");
  }

  @Test
  void afterARebootThatEndsMigModeTheNeededInstancesAreMadeAgain() throws IOException {
    node.annotate(MigModes.ANNOTATION, "on");
    node.bind("ended", "1g.18gb", 0);
    node.bind("survivor", "3g.71gb", 4);
    node.tend();
    Holder survivor = node.admit("survivor");

    node.gpus.release("the node reboots");
    node.machine.run("reboot");
    node.machine.run("mig 0 off");
    node.gpus.resume();
    await().until(() -> node.gpus.state().healthy(node.card));
    node.end("ended");
    node.restart();
    assertThatThrownBy(() -> node.start(survivor)).hasMessageContaining("not been reconciled");
    node.tend();

    assertThat(node.hardware()).containsExactly("3g.71gb@4");
    assertThat(node.start(survivor)).contains(node.uuidAt(4));
    assertThat(node.renewed).containsExactly("survivor");
  }

  @Test
  void aRestartChangesNothingAndADamagedCheckpointIsRebuilt() {
    node.machine.run("cut 0 1g.18gb 0");
    node.bind("tenant", "3g.71gb", 4);
    node.tend();
    String tenant = node.uuidAt(4);
    Map<String, String> published = Map.copyOf(node.node.getMetadata().getAnnotations());
    WholeFiles.list(folder.resolve("cards")).forEach(file -> WholeFiles.write(file, "{"));

    node.restart();
    assertThat(node.node.getMetadata().getAnnotations()).isEqualTo(published);
    node.tend();
    assertThat(node.node.getMetadata().getAnnotations()).isEqualTo(published);
    assertThat(node.uuidAt(4)).isEqualTo(tenant);

    node.end("tenant");
    node.tend();
    assertThat(node.hardware()).containsExactly("1g.18gb@0");
  }

  @Test
  void aCardWhoseCheckpointCannotBeWrittenTakesNoNewPod() {
    WholeFiles.makeFolder(folder.resolve("cards/" + node.card + ".json.tmp"), "rwx------");
    WholeFiles.delete(folder.resolve("cards/" + node.card + ".json"));

    node.tend();

    assertThat(node.blocked()).hasSize(8);
    assertThat(node.notices()).singleElement().asString().contains("cannot write");
  }

  @Test
  void whatTheDraDriverCutStaysWhileItsPodLives() throws MigException {
    node.cutter.cut(new Order(Owners.claim("uid"), node.card, "2g.35gb", 0));
    new ClaimedCards(folder).write(Map.of("team/claim", Set.of(node.card)));
    Pod pod = node.bind("claimant", "", "cpu", 1);
    pod.getSpec()
        .setResourceClaims(
            List.of(new PodResourceClaimBuilder().withResourceClaimName("claim").build()));

    node.tend();
    assertThat(node.hardware()).containsExactly("2g.35gb@0");
    assertThat(node.annotation(VgpuNames.PROBLEM)).contains("pods of the mode dra still have it");

    node.end("claimant");
    node.tend();
    assertThat(node.hardware()).isEmpty();
    assertThat(node.annotation(VgpuNames.PROBLEM)).isEmpty();
  }

  @Test
  void nothingIsCutForAGrantThatFailsTheCheck() {
    Map.of(
            "CARD,NVIDIA,16384,14:", "names no MIG instance",
            "CARD[group1-0],NVIDIA,16384,14:", "names no MIG instance",
            "GPU-other[1g.18gb@0-0],NVIDIA,16384,14:", "which this node does not have",
            "CARD[9g.1gb@0-0],NVIDIA,16384,14:", "names 9g.1gb@0-0, which card",
            "CARD[2g.35gb@1-2],NVIDIA,33024,28:", "names 2g.35gb@1-2, which card",
            "CARD[3g.71gb@0-0],NVIDIA,71168,42:", "names 3g.71gb@0-0, which card",
            "CARD[1g.18gb@0-0],NVIDIA,16384,14:", "less than it asks for",
            "CARD[7g.141gb@0-7],NVIDIA,16384,100:",
                "has memory 16384 and 100 cores, but 7g.141gb has 143360 and 100",
            "CARD[2g.35gb@0-1],NVIDIA,33024,0:", "has memory 33024 and 0 cores, but",
            "CARD[2g.35gb@0-1],NVIDIA,33024,28:CARD[2g.35gb@2-3],NVIDIA,33024,28:",
                "names a card twice")
        .forEach((grant, message) -> {
          node.bind("forged", grant.replace("CARD", node.card), VgpuResources.DEFAULT.cores(), 20);
          node.tend();

          assertThatThrownBy(() -> node.admit("forged"), grant).hasMessageContaining(message);
          assertThat(node.hardware()).isEmpty();
        });
  }
}
