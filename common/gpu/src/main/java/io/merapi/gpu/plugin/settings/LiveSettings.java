package io.merapi.gpu.plugin.settings;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.merapi.gpu.host.Documents;
import io.merapi.gpu.host.WholeFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The settings in force. They are kept in a file, so that a restart neither forgets the last good
 * ones nor the units in which the running pods were granted.
 */
public final class LiveSettings {
  private final Path file;
  private final String node;
  private final boolean migDaemon;
  private @Nullable Settings inForce;
  private List<Optional<ConfigMap>> sources = List.of();
  private SettingsReader.@Nullable Reading reading;
  private String defect = "";

  /**
   * What holds now.
   *
   * @param known false if the settings are only the defaults, for want of any that could be read
   * @param hold why no more pods may be placed, if so
   * @param valid whether the ConfigMaps could be read
   */
  public record Verdict(
      Settings settings,
      boolean known,
      Optional<String> hold,
      boolean valid,
      List<String> notices) {}

  public LiveSettings(Path file, String node, boolean migDaemon) {
    this.file = file;
    this.node = node;
    this.migDaemon = migDaemon;
    try {
      inForce =
          Documents.stored(file, Settings.class, tree -> tree.withArrayProperty("geometries"));
    } catch (JacksonException _) {
      // The first start on this node, or one after a power cut that damaged the file.
    }
  }

  public boolean isForMig() {
    return migDaemon;
  }

  /** Takes the ConfigMaps as they are now, and whether any pod here has a grant. */
  public Verdict update(Optional<ConfigMap> devices, Optional<ConfigMap> nodes, boolean anyGrant) {
    if (!sources.equals(List.of(devices, nodes))) {
      sources = List.of(devices, nodes);
      try {
        reading = SettingsReader.read(devices, nodes, node, migDaemon);
      } catch (IllegalArgumentException broken) {
        reading = null;
        defect = String.valueOf(broken.getMessage());
      }
    }
    if (reading == null) {
      // A guess at gpuMemoryFactor would give every container the wrong amount.
      return inForce == null
          ? new Verdict(Settings.defaults(migDaemon), false, Optional.of(defect), false, List.of())
          : new Verdict(
              inForce,
              true,
              Optional.empty(),
              false,
              List.of(defect + "; the last good settings stay in force"));
    }
    Settings wanted = reading.settings();
    Optional<String> hold = Optional.empty();
    if (anyGrant && inForce != null && !inForce.units().equals(wanted.units())) {
      hold =
          Optional.of(
              describe(inForce.units(), wanted.units())
                  + ", which would change what the grants of running pods mean: no pod is placed here until they have ended, or the change is undone");
      wanted = wanted.with(inForce.units());
    }
    if (!wanted.equals(inForce)) {
      WholeFiles.write(file, JsonMapper.shared().writeValueAsString(wanted));
      inForce = wanted;
    }
    return new Verdict(wanted, true, hold, true, reading.notices());
  }

  private static String describe(Units before, Units after) {
    return before.memoryFactor() == after.memoryFactor()
        ? "the resources were renamed"
        : "gpuMemoryFactor went from " + before.memoryFactor() + " to " + after.memoryFactor();
  }
}
