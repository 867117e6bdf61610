package io.merapi.nvml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.merapi.gpus.SimulatedMachine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The MIG calls, and the rules that the simulated cards hold them to. */
class MigTest {
  @TempDir Path folder;
  private SimulatedMachine machine;
  private Nvml nvml;
  private Mig mig;

  private void start(String model) throws NvmlException {
    machine = new SimulatedMachine(folder, model, 1);
    machine.run("mig 0 on");
    nvml = Nvml.open(SimulatedMachine.library().toString());
    mig = nvml.device(machine.uuid(0)).mig();
  }

  @AfterEach
  void stop() {
    nvml.close();
    machine.close();
  }

  private MigProfile profile(String name) throws NvmlException {
    return mig.profiles().stream()
        .filter(profile -> profile.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  private GpuInstance cut(String profile, int start) throws NvmlException {
    GpuInstance instance = mig.create(profile(profile), start);
    instance.createComputeInstance();
    return instance;
  }

  private static void assertFails(ThrowingCallable call, Status status) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(NvmlException.class, e -> assertThat(e.status()).isEqualTo(status));
  }

  @ParameterizedTest
  @CsvSource({
    "A30, 1g.6gb 0123:1 2g.12gb 02:2 4g.24gb 0:4",
    "A100-40GB, 1g.5gb 0123456:1 2g.10gb 024:2 3g.20gb 04:4 4g.20gb 0:4 7g.40gb 0:8 1g.10gb 0246:2",
    "A100, 1g.10gb 0123456:1 2g.20gb 024:2 3g.40gb 04:4 4g.40gb 0:4 7g.80gb 0:8 1g.20gb 0246:2",
    "H100, 1g.10gb 0123456:1 2g.20gb 024:2 3g.40gb 04:4 4g.40gb 0:4 7g.80gb 0:8 1g.20gb 0246:2",
    "H200, 1g.18gb 0123456:1 2g.35gb 024:2 3g.71gb 04:4 4g.71gb 0:4 7g.141gb 0:8 1g.35gb 0246:2",
    "X900, 1g.16gb 012345:1 2g.32gb 024:2 6g.96gb 0:6 3g.48gb 03:3",
  })
  void readsEveryPlainProfileWithItsStartsAndSize(String model, String table) throws Exception {
    start(model);
    assertThat(
            mig.profiles().stream()
                .filter(MigProfile::isPlain)
                .map(profile ->
                    "%s %s:%d"
                        .formatted(
                            profile.name(),
                            profile.starts().stream()
                                .map(String::valueOf)
                                .collect(Collectors.joining()),
                            profile.memorySlices()))
                .collect(Collectors.joining(" ")))
        .isEqualTo(table);
  }

  @Test
  void readsAProfilesAmounts() throws Exception {
    start("H100");
    assertThat(profile("7g.80gb"))
        .isEqualTo(
            new MigProfile(
                "7g.80gb",
                0,
                81_152,
                7,
                8,
                List.of(0),
                1,
                132,
                new MigProfile.Engines(8, 7, 0, 7, 1)));
  }

  @Test
  void aCardRefusesTakenSlicesFalseStartsAndASecondSetOfMediaEngines() throws Exception {
    start("A100");
    cut("3g.40gb", 4);
    cut("1g.10gb+me", 0);

    assertFails(() -> cut("1g.20gb", 6), Status.INSUFFICIENT_RESOURCES);
    assertFails(() -> cut("1g.10gb+me", 1), Status.INSUFFICIENT_RESOURCES);
    assertFails(() -> cut("2g.20gb", 1), Status.INVALID_ARGUMENT);
    assertThat(machine.instances(0)).containsExactly("1g.10gb+me@0", "3g.40gb@4");
  }

  @Test
  void whatIsBusyStaysAndIdsAndHandlesComeBack() throws Exception {
    start("A100");
    GpuInstance first = cut("1g.10gb", 0);
    GpuInstance second = cut("1g.10gb", 1);
    List<MigDevice> devices = mig.devices();
    Process user = machine.occupyInstance(0, 0);

    assertThat(first.destroyComputeInstances()).isFalse();
    assertThat(second.destroy()).as("it has a compute instance").isFalse();
    user.destroyForcibly().waitFor();
    assertThat(first.destroyComputeInstances() && first.destroy()).isTrue();
    assertThat(mig.devices()).as("found beyond a gap").containsExactly(devices.getLast());

    assertThat(cut("1g.10gb", 5).id()).isEqualTo(first.id());
    assertThat(mig.devices()).isEqualTo(devices);
    assertThat(first.destroyComputeInstances()).isTrue();
    assertThat(machine.instances(0)).containsExactly("1g.10gb@1", "1g.10gb@5 bare");
  }

  @Test
  void aComputeInstanceGetsAllOfItsGpuInstancesMultiprocessors() throws Exception {
    start("H100");
    cut("1g.10gb", 0);
    cut("1g.20gb", 2);
    cut("3g.40gb", 4);
    assertThat(
            machine
                .run("instances")
                .lines()
                .map(line -> line.substring(line.lastIndexOf('\t') + 1)))
        .containsExactly("16", "26", "60");
  }

  @Test
  void aCardInMigModeTellsLessAndAnXidNamesItsInstance() throws Exception {
    start("A100");
    Device card = nvml.device(0);
    int id = cut("2g.20gb", 2).id();
    nvml.events().listenTo(card);
    machine.run("xid 0 94 2");

    assertThat(nvml.events().next(Duration.ZERO))
        .contains(new Event.Xid(machine.uuid(0), 94, OptionalInt.of(id)));
    assertThat(card.busyPercent()).isEmpty();
    assertThat(card.rowRemapping()).isEmpty();
    machine.run("withhold-mig 0 on");
    assertFails(mig::profiles, Status.NO_PERMISSION);
    assertFails(() -> mig.requestMode(false), Status.NO_PERMISSION);
  }

  @ParameterizedTest
  @CsvSource({"A30, Ampere, 8", "H200, Hopper, 9", "X900, Unknown, 19"})
  void readsTraits(String model, String architecture, int capability) throws Exception {
    start(model);
    assertThat(nvml.device(0).traits())
        .isEqualTo(
            new Traits(
                "Nvidia",
                architecture,
                Optional.of(new Version(capability, 0)),
                Optional.of(new Version(13, 0))));
  }
}
