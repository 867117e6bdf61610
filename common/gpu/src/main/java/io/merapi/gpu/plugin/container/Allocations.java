package io.merapi.gpu.plugin.container;

import io.merapi.gpu.cdi.CdiDirectory;
import io.merapi.gpu.cdi.DriverEdits;
import io.merapi.gpu.cdi.Edits;
import io.merapi.gpu.host.Documents;
import io.merapi.gpu.host.WholeFiles;
import io.merapi.kubelet.RefusedException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The allocations that may be in use, with their CDI specs. Each is kept in a file that outlasts a
 * reboot, as the kubelet's checkpoint does, which has its name.
 */
public final class Allocations {
  private static final Logger LOG = LoggerFactory.getLogger(Allocations.class);
  private static final String DRIVER = "driver";
  private static final String RECORD = ".json";
  private static final String DAMAGED = ".damaged";

  private final Path folder;
  private final CdiDirectory specs;
  private final Map<String, Allocation> byName = new HashMap<>();

  // The names whose records were set aside, until the kubelet has told which devices they are for.
  private final Set<String> damaged = new HashSet<>();

  /**
   * Reads the allocations in the folder, and deletes the files and specs that belong to none.
   *
   * @param mode the daemon's, which is the class of its CDI devices
   */
  public Allocations(Path folder, Path cdiFolder, String mode) {
    this.folder = folder;
    specs = new CdiDirectory(cdiFolder, "merapi.io/" + mode);
    WholeFiles.makeFolder(folder, "rwx------");
    namesOf(RECORD).forEach(this::load);
    namesOf(DAMAGED).stream().filter(name -> !byName.containsKey(name)).forEach(damaged::add);
    Set<String> names = new HashSet<>(byName.keySet());
    names.addAll(damaged);
    Set<Path> own = names.stream().flatMap(this::filesOf).collect(Collectors.toSet());
    WholeFiles.list(folder).stream()
        .filter(file -> !own.contains(file))
        .forEach(WholeFiles::delete);
    names.add(DRIVER);
    specs.keepOnly(names);
  }

  /** The devices of the containers that have been given their grants. */
  synchronized Set<String> heldDevices() {
    return byName.values().stream()
        .filter(allocation -> allocation.holder() != null)
        .flatMap(allocation -> allocation.devices().stream())
        .collect(Collectors.toSet());
  }

  /** The kubelet hands out only free devices, so whichever allocation had one of these is over. */
  synchronized Allocation begin(Set<String> devices) {
    all().stream().filter(old -> !Collections.disjoint(old.devices(), devices)).forEach(this::end);
    damagedFor(devices).ifPresent(this::forget);
    Allocation allocation = Allocation.fresh(devices);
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

  /** One whose record was damaged comes back without its holder, which can be found again. */
  synchronized Optional<Allocation> find(Set<String> devices) {
    damagedFor(devices)
        .ifPresent(name -> {
          save(new Allocation(name, devices, null));
          damaged.remove(name);
        });
    return byName.values().stream()
        .filter(allocation -> allocation.devices().equals(devices))
        .findAny();
  }

  synchronized boolean isOver(Allocation allocation) {
    return !byName.containsKey(allocation.name());
  }

  synchronized boolean anyDamaged() {
    return !damaged.isEmpty();
  }

  synchronized List<Allocation> all() {
    return List.copyOf(byName.values());
  }

  /**
   * Records the holder, unless the devices have been handed out again meanwhile: then the holder
   * that was found may be the new one.
   *
   * @return whether the holder was not known before
   */
  synchronized boolean assign(Allocation allocation, Holder holder) {
    boolean unknown = current(allocation, holder).holder() == null;
    if (unknown) {
      save(new Allocation(allocation.name(), allocation.devices(), holder));
    }
    return unknown;
  }

  /**
   * Writes the specs, if the devices are still the holder's.
   *
   * @param edits makes the container's own edits, given a path for a file that ends with it
   */
  synchronized void publish(
      Allocation allocation, Holder holder, DriverEdits driver, Function<Path, Edits> edits) {
    String name = current(allocation, holder).name();
    specs.write(DRIVER, driver.version(), driver.common());
    specs.write(name, driver.version(), edits.apply(limitsFile(name)));
  }

  /** Keeps its container from starting until it is published again. */
  synchronized void retract(Allocation allocation) {
    specs.delete(allocation.name());
  }

  synchronized void end(Allocation allocation) {
    forget(allocation.name());
  }

  private Allocation current(Allocation allocation, Holder holder) {
    Allocation current = byName.get(allocation.name());
    if (current == null || (current.holder() != null && !current.holder().equals(holder))) {
      throw new RefusedException("its devices have gone to another container");
    }
    return current;
  }

  private Optional<String> damagedFor(Set<String> devices) {
    return damaged.stream().filter(name -> Allocation.isNameFor(name, devices)).findAny();
  }

  private void forget(String name) {
    specs.delete(name);
    filesOf(name).forEach(WholeFiles::delete);
    byName.remove(name);
    damaged.remove(name);
  }

  private void save(Allocation allocation) {
    WholeFiles.write(
        recordFile(allocation.name()), JsonMapper.shared().writeValueAsString(allocation));
    byName.put(allocation.name(), allocation);
  }

  private void load(String name) {
    Path file = recordFile(name);
    try {
      byName.put(
          name,
          Documents.stored(
              file,
              Allocation.class,
              tree -> {
                if (tree.path("holder") instanceof ObjectNode holder) {
                  holder.putIfAbsent("cuts", holder.objectNode());
                }
              }));
    } catch (JacksonException damage) {
      LOG.warn("Setting the damaged {} aside: {}", file, damage.getOriginalMessage());
      WholeFiles.rename(file, folder.resolve(name + DAMAGED));
    }
  }

  private List<String> namesOf(String ending) {
    return WholeFiles.list(folder).stream()
        .map(file -> file.getFileName().toString())
        .filter(name -> name.endsWith(ending))
        .map(name -> name.substring(0, name.length() - ending.length()))
        .toList();
  }

  /** The record comes last, so that a crash amid their deletion leaves nothing without one. */
  private Stream<Path> filesOf(String name) {
    return Stream.of(limitsFile(name), folder.resolve(name + DAMAGED), recordFile(name));
  }

  private Path recordFile(String name) {
    return folder.resolve(name + RECORD);
  }

  private Path limitsFile(String name) {
    return folder.resolve(name + ".limits");
  }
}
