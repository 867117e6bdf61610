package io.merapi.discovery.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.merapi.api.Names;
import io.merapi.gpus.SimulatedMachine;
import io.merapi.nvml.NvmlException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NvLinkProbeTest {
  private static final String CLUSTER = "7b968a6d-c8aa-45e1-9e07-e1e51be99c31";

  private final NvLinkProbe probe = new NvLinkProbe(SimulatedMachine::library);
  private final Node node =
      new NodeBuilder()
          .withNewMetadata()
          .addToAnnotations(Names.NVLINK_DOMAIN, "before")
          .endMetadata()
          .build();
  private SimulatedMachine machine;

  @BeforeEach
  void makeMachine(@TempDir Path folder) {
    machine = new SimulatedMachine(folder, "H200", 2);
  }

  @AfterEach
  void theDriverIsLetGo() throws IOException {
    assertThat(machine.heldFiles()).isEmpty();
  }

  @Test
  void aNodeIsInADomainIfAllItsCardsThatAnswerAre() throws NvmlException {
    assertThat(probe.look(node)).isEmpty();
    machine.run("fabric 0 " + CLUSTER + " 7");
    machine.run("fabric 1 " + CLUSTER + " 8");
    assertThat(probe.look(node)).isEmpty();
    machine.run("fabric 1 " + CLUSTER + " 7");
    assertThat(probe.look(node)).isEqualTo(CLUSTER + ".7");
    machine.run("lose 0");
    assertThat(probe.look(node)).isEqualTo(CLUSTER + ".7");
    machine.run("lose 1");
    assertThatThrownBy(() -> probe.look(node)).hasMessageContaining("fallen off the bus");
  }

  @Test
  void aNodeStaysWhereItWasWhileItsCardsRegister() throws NvmlException {
    machine.run("fabric 0 " + CLUSTER + " 7 registering");
    assertThat(probe.look(node)).isEqualTo("before");
  }

  @Test
  void aDriverThatIsBeingReplacedIsLeftAlone() throws NvmlException {
    machine.run("unload-driver 0");
    node.getMetadata().setLabels(Map.of("nvidia.com/gpu.deploy.dcgm", "paused-for-driver-upgrade"));
    assertThat(probe.look(node)).isEqualTo("before");
  }
}
