package io.merapi.gpu.mig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.gpu.mig.Obstacle.Kind;
import io.merapi.nvml.MigProfile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CutterTest {
  private static final boolean PASSING = true;
  private static final boolean FOR_GOOD = false;

  @TempDir Path folder;
  private MigNode node;
  private Cutter cutter;
  private Order small;
  private Order medium;
  private Order large;

  @BeforeEach
  void start() throws Exception {
    node = new MigNode(folder, "A100");
    cutter = node.cutter;
    small = node.order("pod/small", "1g.10gb@0");
    medium = node.order("pod/medium", "2g.20gb@2");
    large = node.order("pod/large", "3g.40gb@4");
    node.reconcile();
  }

  @AfterEach
  void stop() {
    node.close();
  }

  private static void assertFails(ThrowingCallable call, boolean passing, String words) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            MigException.class, e -> assertThat(e.isPassing()).isEqualTo(passing));
  }

  @Test
  void cutsALargerInstanceWhereTwoHaveEndedWhileTheThirdRunsOn() throws Exception {
    cutter.cut(small);
    cutter.cut(medium);
    Instance running = cutter.cut(large);
    node.machine.occupyInstance(0, 4);

    node.reconcile(medium, large);
    assertThat(node.instances()).containsExactly("2g.20gb@2", "3g.40gb@4");
    node.reconcile(large);
    Instance larger = cutter.cut(node.order("pod/next", "4g.40gb@0"));

    assertThat(cutter.cut(large)).isEqualTo(running);
    assertThat(node.machine.run("instances").lines())
        .containsExactly(
            "0\t4g.40gb\t0\t4\t%d\t0\t%s\t0\t56".formatted(larger.gpuInstanceId(), larger.uuid()),
            "0\t3g.40gb\t4\t4\t%d\t0\t%s\t1\t42"
                .formatted(running.gpuInstanceId(), running.uuid()));
  }

  @Test
  void aModelThatNobodyListsIsCutByItsOwnProfiles() throws Exception {
    node.close();
    node = new MigNode(folder.resolve("other"), "X900");

    Layout layout = node.cutter.layout(node.card).orElseThrow();
    CardState state =
        node.reconcile(node.order("pod/a", "3g.48gb@3"), node.order("pod/b", "2g.32gb@0"));

    assertThat(layout.profiles())
        .map(MigProfile::name)
        .containsExactly("1g.16gb", "2g.32gb", "3g.48gb", "6g.96gb");
    assertThat(List.of(layout.memorySlices(), layout.computeSlices())).containsExactly(6, 6);
    assertThat(state.layout()).contains(layout);
    assertThat(node.instances()).containsExactly("2g.32gb@0", "3g.48gb@3");
  }

  @Test
  void aBusyInstanceLingersAndIsNeverHandedToTheNextOwner() throws Exception {
    cutter.cut(medium);
    Process straggler = node.machine.occupyInstance(0, 2);
    Order next = node.order("pod/next", "2g.20gb@2");
    assertFails(() -> cutter.cut(next), PASSING, "belongs to pod/medium");

    node.reconcile();
    assertThat(node.instances()).containsExactly("2g.20gb@2");
    CardState state = node.reconcile(next);
    assertThat(state.obstacles()).containsExactly(new Obstacle(Kind.LINGERING, "2g.20gb", 2, 2));
    assertThat(state.blockedSlices()).containsExactly(2, 3);
    assertThat(state.failures().get(next)).hasMessageContaining("still in use after pod/medium");

    straggler.destroyForcibly().waitFor();
    assertThat(cutter.cut(next).order()).isEqualTo(next);
    assertThat(node.reconcile(next).obstacles()).isEmpty();
  }

  @Test
  void anInstanceThatIsWantedAgainIsKeptFromARival() throws Exception {
    cutter.cut(medium);
    Process user = node.machine.occupyInstance(0, 2);
    node.reconcile();
    user.destroyForcibly().waitFor();

    assertThat(node.reconcile(node.order("pod/rival", "4g.40gb@0"), medium).instances())
        .containsOnlyKeys(medium);
  }

  @Test
  void aSparedInstanceStaysThoughIdle() throws Exception {
    cutter.cut(small);
    cutter.cut(medium);

    CardState state = cutter.reconcile(node.card, List.of(), medium::equals);

    assertThat(state.obstacles()).containsExactly(new Obstacle(Kind.SPARED, "2g.20gb", 2, 2));
    assertThat(node.instances()).containsExactly("2g.20gb@2");
  }

  @Test
  void aForeignInstanceIsNeitherUsedNorDestroyed() throws Exception {
    node.machine.run("cut 0 2g.20gb 2");
    node.machine.run("cut 0 1g.10gb 0 bare");

    assertFails(() -> cutter.cut(medium), FOR_GOOD, "which Merapi did not create");
    assertFails(() -> cutter.cut(small), FOR_GOOD, "which Merapi did not create");
    assertThat(node.reconcile().obstacles()).map(Obstacle::kind).containsOnly(Kind.FOREIGN);
    assertThat(node.instances()).containsExactly("1g.10gb@0 bare", "2g.20gb@2");
  }

  @Test
  void aForeignInstanceWithTheIdAndUuidOfOursStays() throws Exception {
    Instance ours = cutter.cut(small);
    node.machine.run("destroy 0 0");
    node.machine.run("cut 0 1g.10gb 6");
    assertThat(node.machine.run("instances")).contains(ours.uuid());

    assertThat(node.reconcile().blockedSlices()).containsExactly(6);
    assertThat(node.instances()).containsExactly("1g.10gb@6");
  }

  @Test
  void afterARebootNeededInstancesAreMadeAgainAndALookalikeIsForeign() throws Exception {
    node.reconcile(small, medium, large);
    node.withoutDriver("reboot");
    node.machine.run("cut 0 1g.10gb 0");

    CardState state = node.reconcile(large);

    assertThat(state.obstacles()).containsExactly(new Obstacle(Kind.FOREIGN, "1g.10gb", 0, 1));
    assertThat(node.instances()).containsExactly("1g.10gb@0", "3g.40gb@4");
  }

  @Test
  void afterAResetNeededInstancesAreMadeAgain() throws Exception {
    node.reconcile(small, large);
    node.withoutDriver("reset 0");

    assertThat(node.reconcile(large).instances()).containsOnlyKeys(large);
    assertThat(node.instances()).containsExactly("3g.40gb@4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "fail-creation 0 gpu     | 1g.10gb@0 | cannot create the GPU instance: the card has no room",
        "fail-creation 0 compute | 1g.10gb@0 | cannot create the compute instance",
        "list                    | 9g.99gb@0 | the card's profiles are 1g.10gb, 1g.10gb+me, 1g.20gb",
        "list                    | 3g.40gb@2 | starts only at [0, 4]",
        "mig 0 off               | 1g.10gb@0 | MIG mode is off",
      })
  void aFailedCutNamesItsCauseAndLeavesNothing(String verb, String place, String cause)
      throws Exception {
    String before = Files.readString(node.checkpoint());
    node.machine.run(verb);

    assertFails(() -> cutter.cut(node.order("pod/a", place)), FOR_GOOD, cause);

    assertThat(node.instances()).isEmpty();
    assertThat(node.checkpoint()).hasContent(before);
  }

  @Test
  void aBadOrderFailsAlone() throws Exception {
    Order bad = node.order("pod/bad", "1g.10gb@7");
    CardState state = node.reconcile(bad, large, new Order("pod/far", "GPU-other", "1g.10gb", 0));

    assertThat(state.failures()).containsOnlyKeys(bad);
    assertThat(state.instances()).containsOnlyKeys(large);
  }

  @Test
  void aCardThatCannotBeReadIsNotTakenForEmpty() throws Exception {
    cutter.cut(large);
    node.machine.run("withhold-mig 0 on");
    assertFails(node::reconcile, PASSING, "this process is not permitted to");

    node.machine.run("withhold-mig 0 off");
    assertThat(node.reconcile(large).instances()).containsOnlyKeys(large);
  }

  @Test
  void nothingIsCutThatCannotBeWrittenDown() throws Exception {
    Files.createDirectory(Path.of(node.checkpoint() + ".tmp"));

    assertFails(() -> cutter.cut(small), PASSING, "cannot write " + node.checkpoint());
    assertThat(node.instances()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".*>",
        ".*>null",
        ".*>[]",
        ".{20}$>",
        "start\":4>start\":0",
        "format\":1>format\":2"
      })
  void aDamagedCheckpointIsSetAsideAndRebuiltFromTheOrders(String replacement) throws Exception {
    Instance running = node.reconcile(small, large).instances().get(large);
    node.machine.occupyInstance(0, 4);
    String[] parts = replacement.split(">", -1);
    String damaged = Files.readString(node.checkpoint()).replaceFirst(parts[0], parts[1]);
    Files.writeString(node.checkpoint(), damaged);

    cutter.cut(medium);
    CardState state = node.reconcile(medium, large);

    assertThat(Path.of(node.checkpoint() + ".damaged")).hasContent(damaged);
    assertThat(state.instances()).containsEntry(large, running);
    assertThat(state.obstacles()).containsExactly(new Obstacle(Kind.FOREIGN, "1g.10gb", 0, 1));
    assertFails(() -> cutter.cut(small), FOR_GOOD, "did not create");
    assertThat(node.reconcile().obstacles())
        .map(Obstacle::kind)
        .containsExactly(Kind.FOREIGN, Kind.LINGERING);
  }

  @Test
  void switchesModeOnlyOnAnIdleCard() throws Exception {
    cutter.cut(small);
    assertThat(cutter.switchMode(node.card, true)).isEqualTo(ModeSwitch.DONE);
    assertThat(cutter.switchMode(node.card, false)).isEqualTo(ModeSwitch.BUSY);
    assertThat(node.reconcile().mode()).isEqualTo(Mode.ON);
    assertThat(cutter.switchMode(node.card, false)).isEqualTo(ModeSwitch.DONE);

    node.machine.occupy("0 100 0");
    assertThat(cutter.switchMode(node.card, true)).isEqualTo(ModeSwitch.BUSY);
    assertThat(node.reconcile().mode()).as("nothing is left pending").isEqualTo(Mode.OFF);
    assertThat(cutter.layout(node.card)).isEmpty();
  }

  @Test
  void reportsAPendingResetAndCanCallItOff() throws Exception {
    node.machine.run("mig 0 off");
    node.machine.run("mig-needs-reset 0");

    assertThat(cutter.switchMode(node.card, true)).isEqualTo(ModeSwitch.AWAITS_RESET);
    assertThat(cutter.switchMode(node.card, false)).isEqualTo(ModeSwitch.DONE);
    assertThat(cutter.switchMode(node.card, true)).isEqualTo(ModeSwitch.AWAITS_RESET);
    assertThat(node.reconcile().mode()).isEqualTo(Mode.ON_AFTER_RESET);
    assertFails(() -> cutter.cut(small), FOR_GOOD, "off until the card is reset");

    node.withoutDriver("reset 0");
    assertThat(node.reconcile(small).instances()).containsOnlyKeys(small);
  }
}
