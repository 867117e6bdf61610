package io.merapi.gpu.cdi;

import io.merapi.gpu.host.WholeFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Our specs in the folder that the container runtime watches, a file for each device.
 *
 * @param kind {@code vendor/class}
 */
public record CdiDirectory(Path folder, String kind) {
  /** The oldest version that has all that our own edits use. */
  public static final String VERSION = "0.5.0";

  /** The name by which the runtime is asked for the device. */
  public String qualified(String device) {
    return kind + "=" + device;
  }

  /** Writes only if the spec differs: the runtime reads the whole folder again at every change. */
  public void write(String device, String version, Edits edits) {
    ObjectNode spec =
        JsonMapper.shared().createObjectNode().put("cdiVersion", version).put("kind", kind);
    spec.putArray("devices").addObject().put("name", device).set("containerEdits", edits.toJson());
    WholeFiles.write(file(device), spec.toString());
  }

  public boolean has(String device) {
    return Files.exists(file(device));
  }

  public void delete(String device) {
    WholeFiles.delete(file(device));
  }

  /** Deletes every other file of this kind, finished or not. */
  public void keepOnly(Set<String> devices) {
    Set<Path> kept = devices.stream().map(this::file).collect(Collectors.toSet());
    WholeFiles.list(folder).stream()
        .filter(file -> file.getFileName().toString().startsWith(prefix()) && !kept.contains(file))
        .forEach(WholeFiles::delete);
  }

  private Path file(String device) {
    return folder.resolve(prefix() + device + ".json");
  }

  private String prefix() {
    return kind.replace('/', '-') + "_";
  }
}
