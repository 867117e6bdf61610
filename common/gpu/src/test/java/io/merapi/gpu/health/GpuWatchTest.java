package io.merapi.gpu.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.merapi.api.vgpu.CardFaults;
import io.merapi.gpu.inventory.CardUse;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.inventory.Inventory;
import io.merapi.gpu.inventory.ProcessUse;
import io.merapi.gpu.mig.Cutter;
import io.merapi.gpu.mig.MigException;
import io.merapi.gpu.mig.ModeSwitch;
import io.merapi.gpus.SimulatedMachine;
import io.merapi.nvml.Device;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The watch over the simulated library, through JNA. */
class GpuWatchTest {
  private static final Duration PERIOD = Duration.ofMillis(20);

  @TempDir Path folder;
  private SimulatedMachine machine;
  private Gpus gpus;
  private Supplier<String> library = () -> SimulatedMachine.library().toString();
  private Set<String> earlierCards = Set.of();
  private Duration patience = Duration.ofSeconds(30);
  private final AtomicInteger changes = new AtomicInteger();
  private final AtomicInteger loads = new AtomicInteger();

  @BeforeEach
  void makeMachine() {
    machine = new SimulatedMachine(folder, "A100", 2);
  }

  @AfterEach
  void closingLetsGoOfTheDriver() {
    gpus.close();
    machine.close();
    eventually(() -> assertThat(machine.heldFiles()).isEmpty());
  }

  private void start(Map<String, String> faults) {
    Supplier<String> counted =
        () -> {
          loads.incrementAndGet();
          return library.get();
        };
    var settings =
        new HealthSettings(counted, machine.sysfs(), Set.of(109), Set.of(92), PERIOD, patience);
    gpus = GpuWatch.start(settings, earlierCards, faults, changes::incrementAndGet);
  }

  private void restart() {
    String annotation = CardFaults.format(gpus.state().faults());
    gpus.close();
    start(CardFaults.parse(annotation));
  }

  private static void eventually(ThrowingRunnable assertion) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(PERIOD)
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(assertion);
  }

  private void awaitOnlyFault(int minor, String words) {
    String uuid = machine.uuid(minor);
    eventually(() -> assertThat(gpus.state().faults()).containsKey(uuid));
    assertThat(gpus.state().faults()).containsOnlyKeys(uuid);
    assertThat(gpus.state().faults().get(uuid)).contains(words);
    assertThat(gpus.state().problem()).isEmpty();
    assertThat(gpus.state().inventory().cards()).hasSize(2);
  }

  private void awaitAllHealthy() {
    List<String> uuids = List.of(machine.uuid(0), machine.uuid(1));
    eventually(() -> assertThat(uuids).allMatch(gpus.state()::healthy));
  }

  private void awaitProblem(String words) {
    eventually(() -> assertThat(gpus.state().problem().orElse("")).contains(words));
  }

  /** While a card waits for a reset, each look loads the library. */
  private void awaitSomeLooks() {
    int enough = loads.get() + 4;
    eventually(() -> assertThat(loads).hasValueGreaterThan(enough));
  }

  @Test
  void anApplicationsXidLeavesItsCardHealthyAndAFaultyCardReturnsOnceReset() throws Exception {
    start(Map.of());
    machine.occupy("0 100 0");
    Process victim = machine.occupy("1 100 0");

    List.of(
            "xid 0 13",
            "xid 0 31",
            "xid 0 43",
            "xid 0 94",
            "xid 0 109",
            "ecc 0 single",
            "remap 0 pending",
            "xid 1 119")
        .forEach(machine::run);
    awaitOnlyFault(1, "Xid 119, the card's firmware did not answer");

    victim.destroyForcibly().waitFor();
    awaitSomeLooks();
    awaitOnlyFault(1, "Xid 119");

    machine.run("reset 1");
    awaitAllHealthy();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          xid 1 92        | set to take it for a fault | false
          ecc 1 double    | double-bit ECC error       | false
          lose 1          | fell off the bus           | false
          require-reset 1 | asks for a reset           | false
          require-reset 1 | asks for a reset           | true
          xid 1 61        | not known to be harmless   | true
          """)
  void aFaultOutlastsARestartAndEndsWithAReset(String fault, String words, boolean oldDriver) {
    if (oldDriver) {
      library = () -> SimulatedMachine.oldLibrary().toString();
    }
    start(Map.of());
    machine.run(fault);
    awaitOnlyFault(1, words);
    Map<String, String> faults = gpus.state().faults();

    restart();
    awaitSomeLooks();
    assertThat(gpus.state().faults()).isEqualTo(faults);

    machine.run("reset 1");
    awaitAllHealthy();
  }

  @Test
  void recognisesAResetThatHappenedWhileItWasDown() {
    start(Map.of());
    machine.run("xid 0 74");
    awaitOnlyFault(0, "NVLink");
    gpus.close();

    machine.run("reset 0 0");
    restart();

    awaitAllHealthy();
  }

  @Test
  void aCardThatWasLostWhileItWasDownHasFailedUntilItIsBack() {
    String lost = machine.uuid(1);
    earlierCards = Set.of(machine.uuid(0), lost);
    machine.run("lose 1");
    start(Map.of());
    eventually(() -> assertThat(gpus.state().faults()).containsOnlyKeys(lost));

    machine.run("reset 1");
    awaitAllHealthy();
  }

  @Test
  void hearsEventsAgainOnceACardHasReturned() {
    start(Map.of());
    machine.run("lose 0");
    awaitOnlyFault(0, "off the bus");
    machine.run("reset 0");
    awaitAllHealthy();

    machine.run("xid 1 120");

    awaitOnlyFault(1, "Xid 120");
  }

  @Test
  void seesSymptomsAndUseOfOtherCardsWhileOneAwaitsItsReset() throws Exception {
    machine.occupy("1 100 0");
    machine.run("require-reset 0");
    start(Map.of());
    awaitOnlyFault(0, "asks for a reset");
    assertThat(gpus.use()).extracting(CardUse::memoryBytes).containsExactly(100L << 20);

    machine.run("ecc 1 double");

    eventually(() -> assertThat(gpus.state().faults()).containsKey(machine.uuid(1)));
  }

  @Test
  void noResetMendsAFailedRemapping() {
    machine.run("remap 0 failed");
    start(Map.of());
    awaitOnlyFault(0, "needs service");

    gpus.release("a reset");
    machine.run("reset 0");
    gpus.resume();

    eventually(() -> assertThat(gpus.state().problem()).isEmpty());
    awaitOnlyFault(0, "needs service");
  }

  @Test
  void tellsWhatEachProcessUses() throws Exception {
    start(Map.of());
    int pid = (int) machine.occupy("1 4096 30").pid();
    machine.run("mig 0 on");

    assertThat(gpus.use().getFirst()).isEqualTo(new CardUse(machine.uuid(0), 0, 0, List.of()));
    var expected =
        new CardUse(
            machine.uuid(1), 4096L << 20, 30, List.of(new ProcessUse(pid, 4096L << 20, 30)));
    eventually(() -> assertThat(gpus.use()).contains(expected));
  }

  @Test
  void waitsForALibraryAndADriver() {
    var installed = new AtomicBoolean();
    library =
        () -> {
          if (!installed.get()) {
            throw new IllegalStateException("no driver is installed");
          }
          return SimulatedMachine.library().toString();
        };
    machine.run("unload-driver");
    start(Map.of());
    assertThat(gpus.state())
        .isEqualTo(new GpuState(Optional.of("no driver is installed"), Inventory.EMPTY, Map.of()));

    installed.set(true);
    awaitProblem("the NVIDIA driver is not loaded");

    machine.run("load-driver");
    awaitAllHealthy();
  }

  @ParameterizedTest
  @CsvSource({"lose-driver, not loaded", "mismatch-driver, different versions"})
  void aLostDriverIsNoFaultOfTheCards(String loss, String words) {
    start(Map.of());

    machine.run(loss);
    awaitProblem(words);
    assertThat(gpus.state().faults()).isEmpty();
    assertThat(gpus.state().inventory().cards())
        .hasSize(2)
        .noneMatch(card -> gpus.state().healthy(card.uuid()));
    assertThat(gpus.use()).isEmpty();

    machine.run("load-driver 590.1");
    awaitAllHealthy();
    assertThat(gpus.state().inventory().driverVersion()).isEqualTo("590.1");
  }

  @Test
  void letsGoForAnUpgrade() throws Exception {
    start(Map.of());

    assertThat(gpus.release("the driver is being upgraded")).isTrue();
    assertThat(gpus.state().problem()).contains("the driver is being upgraded");
    assertThat(machine.heldFiles()).isEmpty();
    machine.run("unload-driver 0");
    machine.run("load-driver 590.1");
    gpus.resume();

    awaitAllHealthy();
    assertThat(gpus.state().inventory().driverVersion()).isEqualTo("590.1");
  }

  @Test
  void aHungDriverHoldsUpNoCaller() {
    patience = Duration.ofMillis(200);
    machine.run("hang-driver on");
    start(Map.of());

    awaitProblem("hangs");
    assertThat(gpus.use()).isEmpty();
    assertThat(gpus.release("an upgrade")).isFalse();

    gpus.resume();
    machine.run("hang-driver off");
    awaitAllHealthy();

    machine.run("hang-driver on");
    awaitProblem("hangs");
    gpus.close();
    machine.run("hang-driver off");
  }

  @Test
  void reportsEachChangeOnce() {
    start(Map.of());
    eventually(() -> assertThat(changes).hasValue(1));

    List.of("xid 0 95", "xid 0 45", "xid 0 119").forEach(machine::run);
    awaitOnlyFault(0, "Xid 95");
    awaitSomeLooks();

    eventually(() -> assertThat(changes).hasValue(2));
  }

  @Test
  void lendsACardForAModeSwitchThatItsOwnEventsWouldBlock() throws Exception {
    start(Map.of());
    var cutter = new Cutter(gpus, folder.resolve("checkpoints"), machine.procfs());

    assertThat(cutter.switchMode(machine.uuid(1), true)).isEqualTo(ModeSwitch.DONE);

    assertThat(gpus.state().inventory().cards()).map(Gpu::mig).containsExactly(false, true);
    machine.run("xid 0 119");
    awaitOnlyFault(0, "Xid 119");
  }

  @Test
  void lendsACardWhileAnotherWaitsForItsReset() throws Exception {
    start(Map.of());
    machine.run("require-reset 0");
    awaitOnlyFault(0, "reset");
    awaitSomeLooks();

    assertThat(gpus.borrow(machine.uuid(1), Device::minor)).isEqualTo(1);
    assertThatThrownBy(() -> gpus.borrow(machine.uuid(1), card -> Integer.valueOf(card.model())))
        .isInstanceOf(MigException.class)
        .hasMessageContaining("NumberFormatException");

    machine.run("reset 0");
    awaitAllHealthy();
  }

  @Test
  void lendsNothingThatIsLetGoOrUnknownOrHung() throws Exception {
    patience = Duration.ofMillis(500);
    start(Map.of());
    awaitAllHealthy();
    gpus.release("an upgrade");
    assertNotLent(machine.uuid(0), "an upgrade");
    assertThat(machine.heldFiles()).isEmpty();

    gpus.resume();
    eventually(() -> assertNotLent("GPU-other", "there is no such thing"));

    machine.run("hang-driver on");
    assertNotLent(machine.uuid(0), "the NVIDIA driver");
    machine.run("hang-driver off");
  }

  private void assertNotLent(String card, String cause) {
    assertThatThrownBy(() -> gpus.borrow(card, Device::minor))
        .hasMessageContainingAll(card, cause)
        .isInstanceOfSatisfying(MigException.class, e -> assertThat(e.isPassing()).isTrue());
  }
}
