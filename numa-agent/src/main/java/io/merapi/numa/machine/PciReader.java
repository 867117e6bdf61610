package io.merapi.numa.machine;

import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails.PciDevice;
import io.merapi.api.numa.NumatopologySpec.CpuPlace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the GPUs and network adapters in sysfs. */
final class PciReader {
  private static final Logger LOG = LoggerFactory.getLogger(PciReader.class);
  // NVIDIA and AMD. The VGA devices of others are consoles.
  private static final Set<String> GPU_MAKERS = Set.of("0x10de", "0x1002");
  private static final Pattern UUID = Pattern.compile("GPU UUID:\\s*(GPU-[-0-9a-f]+)");
  // A node can have a thousand. Each is where its adapter is.
  private static final int MOST_VIRTUAL_FUNCTIONS = 128;

  private final Folder root;
  private final Folder bus;
  private final Map<Integer, CpuPlace> cpus;

  PciReader(Folder root, Map<Integer, CpuPlace> cpus) {
    this.root = root;
    this.bus = root.at("sys/bus/pci/devices");
    this.cpus = cpus;
  }

  List<PciDevice> read() {
    List<String> addresses = bus.names();
    Set<String> virtual =
        addresses.stream()
            .filter(address -> bus.has(address + "/physfn"))
            .collect(Collectors.toSet());
    List<PciDevice> found = new ArrayList<>();
    for (String address : addresses) {
      boolean isVirtual = virtual.contains(address);
      if (isVirtual && virtual.size() > MOST_VIRTUAL_FUNCTIONS) {
        continue;
      }
      try {
        Folder device = bus.at(address);
        // A virtual function's names come and go with the pods that it is given to.
        kind(device)
            .ifPresent(kind ->
                found.add(
                    new PciDevice(
                        address, kind, numa(device), isVirtual ? List.of() : names(address))));
      } catch (UnreadableException failure) {
        LOG.warn("Leaving out the device {}: {}", address, failure.getMessage());
      }
    }
    return found;
  }

  private static Optional<String> kind(Folder device) {
    int type = device.read("class", Integer::decode).orElse(0) >> 8;
    if (type >> 8 == 0x02
        || type == 0x0c06) { // Any network controller; InfiniBand as a serial bus.
      return Optional.of(PciDevice.NIC);
    }
    boolean isGpu =
        switch (type) {
          case 0x0302, 0x0380 -> true; // 3D, and other displays.
          case 0x0300, 0x1200 -> device.read("vendor", GPU_MAKERS::contains).orElse(true);
          default -> false;
        };
    return isGpu ? Optional.of(PciDevice.GPU) : Optional.empty();
  }

  private @Nullable Integer numa(Folder device) {
    return device
        .read("numa_node", Integer::valueOf)
        .or(() -> device.read("local_cpus", SysfsReader::mask).flatMap(this::onlyNodeOf))
        .filter(id -> id >= 0)
        .orElse(null);
  }

  private Optional<Integer> onlyNodeOf(IdSet near) {
    List<Integer> nodes =
        near.stream()
            .mapToObj(cpus::get)
            .filter(Objects::nonNull)
            .map(CpuPlace::numa)
            .distinct()
            .toList();
    return nodes.size() == 1 ? Optional.of(nodes.getFirst()) : Optional.empty();
  }

  private List<String> names(String address) {
    Folder device = bus.at(address);
    List<String> names = new ArrayList<>(device.at("infiniband").names());
    names.addAll(device.at("net").names());
    device.numbered("virtio").stream()
        .forEach(id -> names.addAll(device.at("virtio" + id + "/net").names()));
    root.host()
        .read(Path.of("/proc/driver/nvidia/gpus", address, "information"))
        .map(UUID::matcher)
        .filter(Matcher::find)
        .ifPresent(uuid -> names.add(uuid.group(1)));
    return names;
  }
}
