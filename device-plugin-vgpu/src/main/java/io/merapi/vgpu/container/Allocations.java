package io.merapi.vgpu.container;

import io.merapi.gpu.cdi.CdiDirectory;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.kubelet.RefusedException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The allocations that may be in use, with their CDI specs. Each is kept in a file that outlasts a
 * reboot, as the kubelet's checkpoint does, which has its name.
 */
public final class Allocations {
  private static final Logger LOG = LoggerFactory.getLogger(Allocations.class);
  private static final String DRIVER = "driver";

  private final Path folder;
  private final CdiDirectory specs;
  private final Map<String, Allocation> byName = new HashMap<>();

  /** Reads the allocations in the folder, and deletes the files and specs that belong to none. */
  public Allocations(Path folder, Path cdiFolder) {
    this.folder = folder;
    specs = new CdiDirectory(cdiFolder, "merapi.io/vgpu");
    WholeFiles.makeFolder(folder, "rwx------");
    List<Path> files = WholeFiles.list(folder);
    files.stream().filter(file -> file.toString().endsWith(".json")).forEach(this::load);
    Set<Path> own =
        byName.keySet().stream()
            .flatMap(name -> Stream.of(recordFile(name), limitsFile(name)))
            .collect(Collectors.toSet());
    files.stream().filter(file -> !own.contains(file)).forEach(WholeFiles::delete);
    specs.keepOnly(
        Stream.concat(Stream.of(DRIVER), byName.keySet().stream()).collect(Collectors.toSet()));
  }

  /** The devices of the containers that have been given their grants. */
  public synchronized Set<String> heldDevices() {
    return byName.values().stream()
        .filter(allocation -> allocation.holder() != null)
        .flatMap(allocation -> allocation.devices().stream())
        .collect(Collectors.toSet());
  }

  /** The kubelet hands out only free devices, so whichever allocation had one of these is over. */
  synchronized Allocation begin(Set<String> devices) {
    all().stream().filter(old -> !Collections.disjoint(old.devices(), devices)).forEach(this::end);
    Allocation allocation =
        new Allocation("c" + UUID.randomUUID().toString().replace("-", ""), devices, null);
    save(allocation);
    return allocation;
  }

  /**
   * The CDI devices to ask for. The driver's many mounts are in a spec that all containers share,
   * because the runtime reads every spec again whenever one changes.
   */
  List<String> cdiDevices(Allocation allocation) {
    return List.of(specs.qualified(DRIVER), specs.qualified(allocation.name()));
  }

  synchronized Optional<Allocation> find(Set<String> devices) {
    return byName.values().stream()
        .filter(allocation -> allocation.devices().equals(devices))
        .findAny();
  }

  synchronized List<Allocation> all() {
    return List.copyOf(byName.values());
  }

  /**
   * Records the holder and writes the specs, unless the devices have been handed out again
   * meanwhile: then the holder that was found may be the new one.
   *
   * @param edits makes the container's own edits, given a path for a file that ends with it
   * @return whether the holder was not known before
   */
  synchronized boolean fulfil(
      Allocation allocation, Holder holder, DriverEdits driver, Function<Path, Edits> edits) {
    Allocation current = byName.get(allocation.name());
    if (current == null || (current.holder() != null && !current.holder().equals(holder))) {
      throw new RefusedException("its devices have gone to another container");
    }
    if (current.holder() == null) {
      save(new Allocation(current.name(), current.devices(), holder));
    }
    specs.write(DRIVER, driver.version(), driver.common());
    specs.write(current.name(), driver.version(), edits.apply(limitsFile(current.name())));
    return current.holder() == null;
  }

  synchronized void end(Allocation allocation) {
    specs.delete(allocation.name());
    WholeFiles.delete(limitsFile(allocation.name()));
    WholeFiles.delete(recordFile(allocation.name()));
    byName.remove(allocation.name());
  }

  private void save(Allocation allocation) {
    WholeFiles.write(
        recordFile(allocation.name()), JsonMapper.shared().writeValueAsString(allocation));
    byName.put(allocation.name(), allocation);
  }

  private void load(Path file) {
    try {
      Allocation allocation =
          JsonMapper.shared()
              .readerFor(Allocation.class)
              .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
              .readValue(file);
      byName.put(allocation.name(), allocation);
    } catch (JacksonException damage) {
      LOG.warn("Dropping the damaged {}: {}", file, damage.getOriginalMessage());
    }
  }

  private Path recordFile(String name) {
    return folder.resolve(name + ".json");
  }

  private Path limitsFile(String name) {
    return folder.resolve(name + ".limits");
  }
}
