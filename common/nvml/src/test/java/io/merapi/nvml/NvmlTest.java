package io.merapi.nvml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.gpus.SimulatedMachine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NvmlTest {
  private static final long MIB = 1 << 20;
  private static final Duration BRIEFLY = Duration.ofMillis(1);

  @TempDir Path folder;
  private SimulatedMachine machine;

  @BeforeEach
  void makeMachine() {
    machine = new SimulatedMachine(folder.resolve("machine"), "H100", 2);
  }

  @AfterEach
  void nothingIsLeftOpenOrMapped() throws IOException {
    machine.close();
    assertThat(machine.heldFiles()).isEmpty();
  }

  private static Nvml open(boolean old) throws NvmlException {
    return Nvml.open((old ? SimulatedMachine.oldLibrary() : SimulatedMachine.library()).toString());
  }

  private static void assertFails(ThrowingCallable call, Status status, String words) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(NvmlException.class, e -> assertThat(e.status()).isEqualTo(status));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void describesCards(boolean old) throws Exception {
    try (Nvml nvml = open(old)) {
      Device card = nvml.device(1);
      assertThat(nvml.driverVersion()).isEqualTo("580.95.05");
      assertThat(nvml.deviceCount()).isEqualTo(2);
      assertThat(card.uuid()).isEqualTo(machine.uuid(1));
      assertThat(card.model()).isEqualTo("NVIDIA H100 80GB HBM3");
      assertThat(card.minor()).isEqualTo(1);
      assertThat(card.busId()).isEqualTo("0000:28:00.0");
      assertThat(card.memory().total()).isEqualTo(81_559 * MIB);
      assertThat(card.migEnabled()).isFalse();
      assertThat(card.nvLinks().toSwitches()).isEqualTo(18);
      assertThat(card.commonAncestor(nvml.device(0))).contains(Ancestor.SINGLE);
      assertThat(card.rowRemapping().isEmpty()).isEqualTo(old);
      assertThat(card.recoveryAction().isEmpty()).isEqualTo(old);
    }
  }

  @Test
  void aCardIsInAnNvLinkDomainOnceItIsRegisteredWithACluster() throws Exception {
    String cluster = "7b968a6d-c8aa-45e1-9e07-e1e51be99c31";
    machine.run("fabric 1 " + cluster + " 4294967294");
    try (Nvml nvml = open(false)) {
      assertThat(nvml.device(1).fabric().flatMap(Fabric::domain)).contains(cluster + ".4294967294");
      Fabric ofOneMachine = nvml.device(0).fabric().orElseThrow();
      assertThat(ofOneMachine.state()).isEqualTo(Fabric.State.COMPLETED);
      assertThat(ofOneMachine.domain()).isEmpty();

      machine.run("fabric 1 " + cluster + " 7 registering");

      Fabric registering = nvml.device(1).fabric().orElseThrow();
      assertThat(registering.state()).isEqualTo(Fabric.State.IN_PROGRESS);
      assertThat(registering.domain()).isEmpty();
    }
    try (Nvml nvml = open(true)) {
      assertThat(nvml.device(1).fabric()).isEmpty();
    }
  }

  @Test
  void keepsAPciDomainOfMoreThanFourDigits() {
    var pci = new Structs.PciInfo();
    pci.busId = "00010000:0A:00.0\0".getBytes(StandardCharsets.UTF_8);
    assertThat(pci.sysfsName()).isEqualTo("10000:0a:00.0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void listsMoreProcessesThanFitAtFirstAndForgetsAKilledOne(boolean old) throws Exception {
    Map<Integer, Long> expected = new HashMap<>();
    for (int mib = 1; mib <= 20; mib++) {
      expected.put((int) machine.occupy("0 " + mib + " 0").pid(), mib * MIB);
    }
    Process graphics = machine.occupy("0 1000 0 graphics");
    try (Nvml nvml = open(old)) {
      Device card = nvml.device(0);
      long used = card.memory().used();
      assertThat(card.processes().memoryBytes()).containsEntry((int) graphics.pid(), 1000 * MIB);

      graphics.destroyForcibly().waitFor();

      assertThat(card.processes().memoryBytes()).isEqualTo(expected);
      assertThat(card.memory().used()).isEqualTo(used - 1000 * MIB);
      assertThat(nvml.device(1).processes().memoryBytes()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void deliversTheEventsOfTheCardsItListensTo(boolean old) throws Exception {
    try (Nvml nvml = open(old)) {
      Events events = nvml.events();
      events.listenTo(nvml.device(1));
      List.of("xid 0 31", "xid 1 13", "ecc 1 single", "ecc 1 double", "lose 1")
          .forEach(machine::run);

      String uuid = machine.uuid(1);
      assertThat(events.next(BRIEFLY)).contains(new Event.Xid(uuid, 13));
      assertThat(events.next(BRIEFLY)).contains(new Event.EccError(uuid, true));
      assertThat(events.next(BRIEFLY)).contains(new Event.EccError(uuid, false));
      assertThat(events.next(BRIEFLY)).contains(new Event.Xid(uuid, 79));
      assertFails(() -> events.next(BRIEFLY), Status.GPU_IS_LOST, "fallen off the bus");
    }
  }

  @Test
  void saysWhyItCannotStart() throws IOException {
    Path garbage =
        Files.writeString(folder.resolve("libnvidia-ml.so.1"), "no library\n".repeat(99));
    assertFails(
        () -> Nvml.open(garbage.toString()), Status.LIBRARY_NOT_FOUND, "invalid ELF header");
    assertFails(() -> Nvml.open(folder + "/absent.so.1"), Status.LIBRARY_NOT_FOUND, "no such file");
    assertFails(() -> Nvml.open("libabsent.so.1"), Status.LIBRARY_NOT_FOUND, "No such file");
    assertFails(() -> Nvml.open("libm.so.6"), Status.FUNCTION_NOT_FOUND, "lacks a function");
    machine.run("mismatch-driver");
    assertFails(() -> open(false), Status.LIB_RM_VERSION_MISMATCH, "different versions");
    machine.run("unload-driver 0");
    assertFails(() -> open(false), Status.DRIVER_NOT_LOADED, "driver is not loaded");
  }

  @Test
  void letsGoOfTheDriverAndLoadsItsSuccessorFromTheSamePath() throws Exception {
    Path library = Files.copy(SimulatedMachine.oldLibrary(), folder.resolve("libnvidia-ml.so.1"));
    try (Nvml nvml = Nvml.open(library.toString())) {
      nvml.events().listenTo(nvml.device(0));
      assertThat(nvml.device(0).recoveryAction()).isEmpty();
      assertThat(machine.heldFiles()).isNotEmpty();
      assertThatThrownBy(() -> machine.run("unload-driver 0")).hasMessageContaining("in use");
    }
    machine.run("unload-driver 0");
    Files.copy(SimulatedMachine.library(), library, StandardCopyOption.REPLACE_EXISTING);
    machine.run("load-driver 590.1");

    try (Nvml nvml = Nvml.open(library.toString())) {
      assertThat(nvml.driverVersion()).isEqualTo("590.1");
      assertThat(nvml.device(0).recoveryAction()).contains(RecoveryAction.NONE);
    }
  }

  @Test
  void oneSessionOutlivesAnother() throws Exception {
    try (Nvml first = open(false)) {
      open(false).close();
      assertThat(first.deviceCount()).isEqualTo(2);
    }
  }

  @Test
  void callsThatRaceWithClosingFailCleanly() throws Exception {
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int round = 0; round < 10; round++) {
        Nvml nvml = open(false);
        Device card = nvml.device(0);
        nvml.events().listenTo(card);
        var calling = new CountDownLatch(2);
        List<Future<Status>> ends =
            Stream.<Callable<?>>of(card::memory, () -> nvml.events().next(BRIEFLY))
                .map(call -> threads.submit(() -> repeat(call, calling)))
                .toList();
        calling.await();

        nvml.close();
        nvml.close();

        for (Future<Status> end : ends) {
          assertThat(end.get()).isEqualTo(Status.UNINITIALIZED);
        }
      }
    }
  }

  private static Status repeat(Callable<?> call, CountDownLatch calling) throws Exception {
    calling.countDown();
    try {
      while (true) {
        call.call();
      }
    } catch (NvmlException e) {
      return e.status();
    }
  }
}
