package io.merapi.gpu.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.merapi.api.vgpu.CardLinks;
import io.merapi.gpus.SimulatedMachine;
import io.merapi.nvml.Nvml;
import io.merapi.nvml.NvmlException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogueTest {
  @TempDir Path folder;

  private static Inventory read(Catalogue catalogue, Path library) throws NvmlException {
    try (Nvml nvml = Nvml.open(library.toString())) {
      return catalogue.read(nvml).inventory();
    }
  }

  private static Inventory read(SimulatedMachine machine) throws NvmlException {
    return read(new Catalogue(machine.sysfs()), SimulatedMachine.library());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          A30       | NVIDIA A30            | 24576  | 0,14,1,1,0
          A100      | NVIDIA A100-SXM4-80GB | 81920  | 0,22,22,22,22
          A100-PCIe | NVIDIA A100 80GB PCIe | 81920  | 0,4,1,1,0
          H100      | NVIDIA H100 80GB HBM3 | 81559  | 0,28,28,28,28
          H200      | NVIDIA H200           | 143771 | 0,28,28,28,28
          """)
  void readsEachBoardWithOldAndNewDrivers(String profile, String model, int mib, String firstRow)
      throws Exception {
    var machine = new SimulatedMachine(folder, profile, 5);

    Inventory inventory = read(machine);

    assertThat(inventory.cards())
        .extracting(Gpu::model, Gpu::memoryMib)
        .containsOnly(tuple(model, mib));
    assertThat(CardLinks.format(inventory.links())).startsWith(firstRow + ":");
    assertThat(read(new Catalogue(machine.sysfs()), SimulatedMachine.oldLibrary()))
        .isEqualTo(inventory);
  }

  @Test
  void listsCardsByMinorEachWithItsOwnFacts() throws Exception {
    var machine = new SimulatedMachine(folder, "A30", 5);
    machine.run("shrink 0 6");
    machine.run("mig 0 on");

    List<Gpu> cards = read(machine).cards();

    assertThat(cards).extracting(Gpu::index).containsExactly(2, 3, 0, 1, 4);
    assertThat(cards.getFirst())
        .isEqualTo(
            new Gpu(
                machine.uuid(0),
                0,
                2,
                "NVIDIA A30",
                24_570L << 20,
                "0000:36:00.0",
                OptionalInt.of(0),
                true));
    assertThat(cards.getLast())
        .isEqualTo(
            new Gpu(
                machine.uuid(4),
                4,
                4,
                "NVIDIA A30",
                24_576L << 20,
                "0000:52:00.0",
                OptionalInt.of(1),
                false));
  }

  @Test
  void leavesTheNumaNodeOpenWhereSysfsDoesNotKnowIt() throws Exception {
    var machine = new SimulatedMachine(folder, "A30", 3);
    Path devices = machine.sysfs().resolve("bus/pci/devices");
    Files.writeString(devices.resolve("0000:1a:00.0/numa_node"), "-1\n");
    Files.writeString(devices.resolve("0000:28:00.0/numa_node"), "");
    Files.delete(devices.resolve("0000:36:00.0/numa_node"));

    assertThat(read(machine).cards()).hasSize(3).allMatch(card -> card.numaNode().isEmpty());
  }

  @Test
  void anUnreadableCardHidesNoOther() throws Exception {
    var machine = new SimulatedMachine(folder, "H100", 3);
    machine.run("lose 1");

    Inventory inventory = read(machine);

    assertThat(inventory.cards()).extracting(Gpu::minor).containsExactly(0, 2);
    assertThat(CardLinks.format(inventory.links())).isEqualTo("0,28:28,0:");
    assertThat(inventory.unreadable())
        .singleElement()
        .asString()
        .contains("index 1", "off the bus");
  }

  @Test
  void remembersALostCardUntilAnotherTakesItsSlot() throws Exception {
    var machine = new SimulatedMachine(folder, "H100", 2);
    var catalogue = new Catalogue(machine.sysfs());
    Inventory before = read(catalogue, SimulatedMachine.library());

    machine.run("lose 1");
    Inventory after = read(catalogue, SimulatedMachine.library());
    assertThat(after.cards()).isEqualTo(before.cards());
    assertThat(after.links()).isEqualTo(before.links());

    machine.run("create H200 2");
    assertThat(read(catalogue, SimulatedMachine.library())).isEqualTo(read(machine));
  }

  @Test
  void aSelectionKeepsTheLinksAmongItsCards() throws Exception {
    Inventory some = read(new SimulatedMachine(folder, "A30", 4)).only(card -> card.minor() > 0);

    assertThat(some.cards()).extracting(Gpu::minor).containsExactly(1, 2, 3);
    assertThat(CardLinks.format(some.links())).isEqualTo("0,1,1:1,0,14:1,14,0:");
  }
}
