package io.merapi.gpu.mig;

import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.host.MissingException;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.inventory.Inventory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The CDI edits that give a container MIG instances. The toolkit's spec cannot have them: it is
 * older than the instances, and leaves out cards in MIG mode.
 */
public final class MigEdits {
  private static final int CARD_MAJOR = 195;

  private final Path devices;
  private final Path minors;

  /** Takes {@code /proc}. */
  public MigEdits(Path procfs) {
    this.devices = procfs.resolve("devices");
    this.minors = procfs.resolve("driver/nvidia-caps/mig-minors");
  }

  /**
   * In place of {@link DriverEdits#forCards}. They hold only while the instances do: the same nodes
   * will lead to whichever instances get those ids next.
   *
   * @throws MissingException if the driver does not tell the nodes' numbers
   */
  public Edits of(List<Instance> instances, Inventory inventory, DriverEdits driver) {
    Edits edits = driver.forInstances(instances.stream().map(Instance::uuid).toList());
    instances.stream()
        .map(instance -> parentOf(instance, inventory))
        .distinct()
        .forEach(
            card -> edits.characterDevice("/dev/nvidia" + card.minor(), CARD_MAJOR, card.minor()));
    int major = numberIn(devices, "nvidia-caps", "^ *(\\d+) %s$");
    for (Instance instance : instances) {
      String gpuInstance =
          "gpu%d/gi%d".formatted(parentOf(instance, inventory).minor(), instance.gpuInstanceId());
      for (String part : List.of(gpuInstance, gpuInstance + "/ci" + instance.computeInstanceId())) {
        int minor = numberIn(minors, part + "/access", "^%s (\\d+)$");
        edits.characterDevice("/dev/nvidia-caps/nvidia-cap" + minor, major, minor);
      }
    }
    return edits;
  }

  private static Gpu parentOf(Instance instance, Inventory inventory) {
    String uuid = instance.order().card();
    return inventory.cards().stream()
        .filter(card -> card.uuid().equals(uuid))
        .findFirst()
        .orElseThrow(() -> new MissingException("the node has no card " + uuid));
  }

  private static int numberIn(Path file, String name, String linePattern) {
    try {
      Matcher line =
          Pattern.compile(linePattern.formatted(name), Pattern.MULTILINE)
              .matcher(Files.readString(file));
      if (!line.find()) {
        throw new MissingException("%s does not list %s, which MIG needs".formatted(file, name));
      }
      return Integer.parseInt(line.group(1));
    } catch (IOException failure) {
      throw new MissingException("cannot read %s, which MIG needs: %s".formatted(file, failure));
    }
  }
}
