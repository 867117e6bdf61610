package io.merapi.dra;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.dra.device.DeviceName;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.mig.Mode;
import io.merapi.gpu.node.MigModes;
import io.merapi.gpu.node.NodeSurvey;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An idle card is asked into MIG mode. */
class ModeRequestsTest {
  @TempDir Path folder;
  private SimulatedNode node;
  private String card;
  private ModeRequests requests;
  private final List<DeviceName> held = new ArrayList<>();
  private boolean listed;

  @BeforeEach
  void start() {
    node = new SimulatedNode(folder, "H100", 2, 0);
    card = node.uuid(0);
    node.annotations.put(MigModes.ANNOTATION, "0=on");
    requests =
        new ModeRequests(new MigModes(node.cutter, Duration.ofSeconds(5), InstantSource.system()));
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void itIsSwitchedOnlyOnceTheSlicesHaveLostIt() throws MigException {
    listed = true;
    assertThat(List.of(turn(), turn())).containsOnly(Mode.OFF);
    assertThat(survey().offers(card)).isFalse();

    listed = false;
    assertThat(turn()).isEqualTo(Mode.ON);
    assertThat(survey().excluded()).isEmpty();
  }

  @Test
  void aClaimThatIsPreparedJustAsTheRequestIsSeenKeepsTheMode() throws MigException {
    assertThat(turn()).isEqualTo(Mode.OFF);
    held.add(DeviceName.whole(card));
    assertThat(turn()).isEqualTo(Mode.OFF);

    held.clear();
    assertThat(turn()).isEqualTo(Mode.ON);
  }

  @Test
  void claimsForInstancesDoNotHoldUpTheModeThatTheyNeed() throws MigException {
    held.add(DeviceName.instance(card, "1g.10gb", 0));
    turn();

    assertThat(turn()).isEqualTo(Mode.ON);
  }

  private Mode turn() throws MigException {
    requests.follow(
        survey(),
        Map.of(card, node.cutter.reconcile(card, List.of(), _ -> false)),
        held,
        _ -> listed);
    return node.cutter.mode(card);
  }

  private NodeSurvey survey() {
    return node.survey(requests::exclusion);
  }
}
