package io.merapi.mig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.MigLayout;
import io.merapi.api.vgpu.MigProfile;
import io.merapi.api.vgpu.VgpuNames;
import io.merapi.gpu.node.MigModes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is offered of a card, and the switch of its MIG mode. */
class CardsTest {
  @TempDir Path folder;

  private MigNode node;

  @AfterEach
  void stop() {
    node.close();
  }

  /** C48. */
  @Test
  void aModelThatNothingListsIsOfferedAndCutAsNvmlDescribesIt() {
    node = new MigNode(folder, "X900", true);
    node.deviceConfig = geometries("A100", "1g.5gb");
    node.tend();

    assertThat(Card.parse(node.annotation(VgpuNames.REGISTER)))
        .containsExactly(
            new Card(node.card, 10, 98304, "NVIDIA-NVIDIA X900 96GB", true, Card.MIG_MODE));
    MigLayout layout = node.layouts().of(node.card).orElseThrow();
    assertThat(layout.geometries()).isEmpty();
    assertThat(layout.profiles())
        .hasSize(4)
        .contains(new MigProfile("3g.48gb", 48128, 3, 3, 2, List.of(0, 3)));

    node.bind("tenant", "3g.48gb", 3);
    node.tend();
    assertThat(node.hardware()).containsExactly("3g.48gb@3");
  }

  @Test
  void geometriesArePublishedAndOutlastARestartWithABrokenConfigMap() {
    node = new MigNode(folder, "H200", true);
    assertThat(node.layouts().groups().getFirst().profile("1g.18gb+me")).isEmpty();

    node.deviceConfig = geometries("H200", "1g.18gb+me");
    node.tend();
    node.deviceConfig = "nvidia: {knownMigGeometries: 7}";
    node.restart();

    MigLayout layout = node.layouts().groups().getFirst();
    assertThat(layout.geometries()).containsExactly(Map.of("1g.18gb+me", 1));
    assertThat(layout.profile("1g.18gb+me")).isPresent();

    node.deviceConfig = geometries("H200", "7g.79gb");
    node.tend();
    assertThat(node.notices())
        .containsExactly(
            "knownMigGeometries names 7g.79gb, which is no profile of the NVIDIA H200");
  }

  @Test
  void volcanosNameForAWholeA100IsUnderstood() {
    node = new MigNode(folder, "A100", true);
    node.deviceConfig = geometries("A100-SXM4-80GB", "7g.79gb");
    node.tend();

    assertThat(node.layouts().groups().getFirst().geometries())
        .containsExactly(Map.of("7g.80gb", 1));
    assertThat(node.notices()).isEmpty();
  }

  @Test
  void modeIsSwitchedOnlyOnRequestAndOnAnIdleCard() throws IOException {
    node = new MigNode(folder, "H200", false);
    node.nodeConfig = operatingMode("mig");
    node.tend();
    assertThat(node.annotation(VgpuNames.PROBLEM))
        .contains("MIG mode is off", "merapi.io/mig-mode=on");

    node.annotate(MigModes.ANNOTATION, "on");
    node.nodeConfig = operatingMode("hami-core");
    node.tend();
    assertThat(node.annotation(VgpuNames.PROBLEM)).contains("operatingmode is hami-core");

    node.nodeConfig = null;
    node.bind("shared", node.card + ",NVIDIA,100,0:", "cpu", 1);
    node.tend();
    assertThat(node.annotation(VgpuNames.PROBLEM)).contains("pods of the mode vgpu still have it");

    node.end("shared");
    Process stranger = node.machine.occupy("0 100 0");
    node.tend();
    assertThat(node.annotation(VgpuNames.PROBLEM))
        .contains("switched on once no pod, process or instance");
    assertThat(node.annotation(VgpuNames.MIG_LAYOUTS)).isEmpty();

    stranger.destroyForcibly().onExit().join();
    node.tendAfter(6);
    assertThat(node.annotation(VgpuNames.PROBLEM)).isEmpty();
    assertThat(node.blocked()).isEmpty();
  }

  @Test
  void aCardThatIsToLeaveMigModeServesItsPodsButTakesNoMore() {
    node = new MigNode(folder, "H200", true);
    node.bind("bound", "1g.18gb", 0);
    node.annotate(MigModes.ANNOTATION, "0=off");

    node.tend();
    assertThat(node.hardware()).containsExactly("1g.18gb@0");
    assertThat(node.blocked()).hasSize(8);

    node.end("bound");
    node.tend();
    node.tendAfter(6);
    assertThat(node.annotation(VgpuNames.PROBLEM)).contains("MIG mode is off");
  }

  @Test
  void aPendingResetIsReported() {
    node = new MigNode(folder, "A100", false);
    node.machine.run("mig-needs-reset 0");
    node.annotate(MigModes.ANNOTATION, "on");

    node.tend();
    node.restart();
    node.tend();
    assertThat(node.annotation(VgpuNames.PROBLEM))
        .contains("will be on after a reset, which is pending");

    node.gpus.release("the card is reset");
    node.machine.run("reset 0 30");
    node.gpus.resume();
    await().until(() -> node.gpus.state().healthy(node.card));
    node.tend();
    assertThat(node.annotation(VgpuNames.PROBLEM)).isEmpty();
  }

  private static String geometries(String model, String profile) {
    return "nvidia: {knownMigGeometries: [{models: [%s], allowedGeometries: [{geometries: [{name: %s, count: 1}]}]}]}"
        .formatted(model, profile);
  }

  private static String operatingMode(String mode) {
    return "{\"nodeconfig\": [{\"name\": \"gpu-1\", \"operatingmode\": \"%s\"}]}".formatted(mode);
  }
}
