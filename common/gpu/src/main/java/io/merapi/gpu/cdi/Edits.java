package io.merapi.gpu.cdi;

import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The {@code containerEdits} of a CDI spec, as they are put together. */
public final class Edits {
  private final ObjectNode lists = JsonMapper.shared().createObjectNode();

  /** It overrides what the image and the pod set. */
  public Edits environment(String name, String value) {
    lists.withArrayProperty("env").add(name + "=" + value);
    return this;
  }

  /** It takes the place of any other mount at that path. */
  public Edits readOnly(Path hostPath, String containerPath) {
    return mount(hostPath.toString(), containerPath, "bind", "ro", "rbind", "rprivate");
  }

  public Edits writable(Path hostPath, String containerPath) {
    return mount(hostPath.toString(), containerPath, "bind", "rw", "rbind", "rprivate");
  }

  /**
   * A folder in memory that is the container's own, and empty at each start. It is not sticky,
   * because Linux may then keep one user from opening another's file to create it.
   */
  public Edits scratch(String containerPath, int mebibytes) {
    return mount("tmpfs", containerPath, "tmpfs", "mode=0777", "size=" + mebibytes + "m");
  }

  /** With its numbers given, the runtime needs no such node on the host. */
  public Edits characterDevice(String path, int major, int minor) {
    return deviceNode(
        lists
            .objectNode()
            .put("path", path)
            .put("type", "c")
            .put("major", major)
            .put("minor", minor));
  }

  public Edits add(Edits others) {
    return add(others.lists);
  }

  /** Copies another spec's edits, including the kinds that are unknown here. */
  Edits add(JsonNode others) {
    others.forEachEntry((kind, entries) -> {
      if (entries.isArray()) {
        entries.forEach(entry -> lists.withArrayProperty(kind).add(entry));
      }
    });
    return this;
  }

  Edits deviceNode(JsonNode node) {
    lists.withArrayProperty("deviceNodes").add(node);
    return this;
  }

  JsonNode toJson() {
    return lists;
  }

  private Edits mount(String source, String containerPath, String type, String... options) {
    ObjectNode mount =
        lists
            .withArrayProperty("mounts")
            .addObject()
            .put("hostPath", source)
            .put("containerPath", containerPath)
            .put("type", type);
    List.of(options).forEach(mount.putArray("options").add("nosuid").add("nodev")::add);
    return this;
  }
}
