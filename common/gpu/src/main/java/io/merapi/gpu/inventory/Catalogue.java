package io.merapi.gpu.inventory;

import io.merapi.nvml.Device;
import io.merapi.nvml.Nvml;
import io.merapi.nvml.NvmlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/**
 * Takes stock of the cards, time and again. It remembers a card that no longer answers, with its
 * links, so that the card can be shown as sick and does not just vanish.
 */
public final class Catalogue {
  /**
   * What one reading found.
   *
   * @param devices the cards that answered, by UUID
   * @param failures why each of the others that the driver counts did not, by index
   */
  public record Reading(
      Inventory inventory, Map<String, Device> devices, Map<Integer, NvmlException> failures) {}

  /** Links take hundreds of calls and seldom change: only when a fabric comes up late. */
  private static final int READINGS_BETWEEN_LINKS = 12;

  private final Path sysfs;
  private final Map<String, Gpu> cardsByUuid = new HashMap<>();
  private final Links links = new Links();
  private Set<Gpu> linked = Set.of();
  private long readings;

  public Catalogue(Path sysfs) {
    this.sysfs = sysfs;
  }

  /** Fails only if the driver as a whole does. */
  public Reading read(Nvml nvml) throws NvmlException {
    String version = nvml.driverVersion();
    Map<Gpu, Device> found = new HashMap<>();
    Map<Integer, NvmlException> failures = new TreeMap<>();
    int count = nvml.deviceCount();
    for (int index = 0; index < count; index++) {
      try {
        Device device = nvml.device(index);
        found.put(describe(index, device), device);
      } catch (NvmlException e) {
        failures.put(index, e);
      }
    }
    Map<String, Device> devices = new HashMap<>();
    found.forEach((card, device) -> {
      // Another card in the same slot has replaced the one that was there.
      cardsByUuid.values().removeIf(known -> known.busId().equals(card.busId()));
      cardsByUuid.put(card.uuid(), card);
      devices.put(card.uuid(), device);
    });
    if (readings++ % READINGS_BETWEEN_LINKS == 0 || !linked.equals(found.keySet())) {
      links.read(found);
      linked = found.keySet();
    }
    List<Gpu> cards =
        cardsByUuid.values().stream()
            .sorted(Comparator.comparingInt(Gpu::minor).thenComparing(Gpu::uuid))
            .toList();
    List<String> unreadable =
        failures.entrySet().stream()
            .map(failure ->
                "card with index " + failure.getKey() + ": " + failure.getValue().getMessage())
            .toList();
    return new Reading(
        new Inventory(version, cards, links.table(cards), unreadable), devices, failures);
  }

  private Gpu describe(int index, Device device) throws NvmlException {
    String busId = device.busId();
    return new Gpu(
        device.uuid(),
        device.minor(),
        index,
        device.model(),
        device.memory().total(),
        busId,
        numaNode(busId),
        device.migEnabled());
  }

  /** The kernel writes -1 where it does not know. */
  private OptionalInt numaNode(String busId) {
    try {
      Path file = sysfs.resolve("bus/pci/devices", busId, "numa_node");
      int node = Integer.parseInt(Files.readString(file).strip());
      return node < 0 ? OptionalInt.empty() : OptionalInt.of(node);
    } catch (IOException | NumberFormatException _) {
      return OptionalInt.empty();
    }
  }
}
