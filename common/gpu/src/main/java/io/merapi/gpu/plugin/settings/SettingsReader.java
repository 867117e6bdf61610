package io.merapi.gpu.plugin.settings;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.merapi.api.schema.Absent;
import io.merapi.api.vgpu.Card;
import io.merapi.api.vgpu.VgpuResources;
import io.merapi.gpu.host.Documents;
import io.merapi.kube.Watch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Reads the two ConfigMaps, the node's over the device's. */
final class SettingsReader {
  static final String DEVICE_KEY = "device-config.yaml";
  static final String NODE_KEY = "config.json";

  private static final int MOST_SHARES = 1000;
  private static final int MOST_CORE_SCALING = 100;
  private static final int MOST_MEMORY_FACTOR = 4096;
  private static final String RESOURCE =
      "[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?";

  private final String node;
  private final List<String> notices = new ArrayList<>();
  private final List<String> unread = new ArrayList<>();
  private final boolean migDaemon;
  private Settings settings;

  /** The settings, and a sentence on each part of the ConfigMaps that has no effect. */
  record Reading(Settings settings, List<String> notices) {}

  private SettingsReader(String node, boolean migDaemon) {
    this.node = node;
    this.migDaemon = migDaemon;
    settings = Settings.defaults(migDaemon);
  }

  /**
   * Throws an {@link IllegalArgumentException} that names the ConfigMap and what is wrong in it.
   */
  static Reading read(
      Optional<ConfigMap> devices, Optional<ConfigMap> nodes, String node, boolean migDaemon) {
    SettingsReader reader = new SettingsReader(node, migDaemon);
    devices.ifPresent(
        map -> reader.read(map, DEVICE_KEY, text -> reader.readDevices(Documents.yaml(text))));
    nodes.ifPresent(
        map -> reader.read(map, NODE_KEY, text -> reader.readNodes(Documents.json(text))));
    if (reader.settings.cores() > 100) {
      reader.notices.add(
          "core scaling above 1 raises only the node's capacity: as in Volcano, the cores granted on one card add up to 100 at most");
    }
    return new Reading(reader.settings, List.copyOf(reader.notices));
  }

  private void read(ConfigMap map, String key, Consumer<String> parser) {
    String source = "ConfigMap " + Watch.key(map);
    String text = Absent.asEmpty(map.getData()).get(key);
    if (text == null) {
      throw new IllegalArgumentException(source + " has no key " + key);
    }
    if (text.isBlank()) {
      throw new IllegalArgumentException(source + " has nothing under the key " + key);
    }
    try {
      parser.accept(text);
    } catch (IllegalArgumentException defect) {
      throw new IllegalArgumentException(
          source + ", key " + key + ": " + defect.getMessage(), defect);
    }
    if (!unread.isEmpty()) {
      notices.add("in " + source + ", these have no effect: " + String.join(", ", unread));
      unread.clear();
    }
  }

  private void readDevices(JsonNode document) {
    Section top = new Section("", document);
    Section nvidia = top.section("nvidia");
    // More likely than a wish for the defaults is that the indentation has slipped.
    if (nvidia.isEmpty()) {
      throw new IllegalArgumentException("it has no section nvidia with keys in it");
    }
    VgpuResources usual = VgpuResources.DEFAULT;
    VgpuResources names =
        new VgpuResources(
            resource(nvidia, "resourceCountName", usual.number()),
            resource(nvidia, "resourceMemoryName", usual.memory()),
            resource(nvidia, "resourceMemoryPercentageName", usual.percentage()),
            resource(nvidia, "resourceCoreName", usual.cores()));
    if (Set.copyOf(names.all()).size() < names.all().size()) {
      throw new IllegalArgumentException("it gives two resources the same name");
    }
    settings =
        new Settings(
            new Units(names, nvidia.count("gpuMemoryFactor", 1, MOST_MEMORY_FACTOR)),
            nvidia.count("deviceSplitCount", settings.shares(), MOST_SHARES),
            nvidia.percent("deviceCoreScaling", settings.cores(), MOST_CORE_SCALING),
            migDaemon,
            Set.of(),
            migDaemon ? GeometriesReader.read(nvidia, unread) : List.of());
    Map.of(
            "overwriteEnv",
            "false",
            "disableCoreLimit",
            "false",
            "defaultMemory",
            "0",
            "defaultCores",
            "0",
            "defaultGPUNum",
            "1",
            "deviceMemoryScaling",
            "1")
        .forEach(nvidia::accept);
    unread.addAll(nvidia.unread());
    unread.addAll(top.unread());
  }

  /** Only this node's entries are judged, so that a mistake in one does not reach all nodes. */
  private void readNodes(JsonNode document) {
    Section top = new Section("", document);
    List<JsonNode> entries = top.list("nodeconfig");
    for (int at = 0; at < entries.size(); at++) {
      Section entry = new Section("nodeconfig[" + at + "]", entries.get(at));
      String name = entry.text("name", "", "(?s).*", "a node's name").strip();
      if (name.equals(node)) {
        readNode(entry);
      } else if (!name.matches("[-a-z0-9.]+")) {
        unread.add("nodeconfig[" + at + "] (its name is no node's)");
      }
    }
    unread.addAll(top.unread());
  }

  private void readNode(Section entry) {
    Section filter = entry.section("filterdevices");
    Set<String> filtered = new TreeSet<>(settings.filtered());
    for (JsonNode uuid : filter.list("uuid")) {
      filter.require(uuid.isString(), "uuid", uuid, "a card's UUID");
      filtered.add(uuid.asString().strip());
    }
    for (JsonNode index : filter.list("index")) {
      filter.require(
          index.isInt() && index.asInt() >= 0, "index", index, "a whole number without quotes");
      filtered.add(index.toString());
    }
    String mode =
        entry.text(
            "operatingmode",
            settings.mig() ? Card.MIG_MODE : Card.SHARED_MODE,
            "hami-core|mig",
            "hami-core or mig");
    settings =
        new Settings(
            settings.units(),
            entry.count("devicesplitcount", settings.shares(), MOST_SHARES),
            entry.percent("devicecorescaling", settings.cores(), MOST_CORE_SCALING),
            mode.equals(Card.MIG_MODE),
            filtered,
            settings.geometries());
    entry.accept("devicememoryscaling", "1");
    entry.accept("migstrategy", "none");
    unread.addAll(entry.unread());
    unread.addAll(filter.unread());
  }

  private static String resource(Section section, String key, String usual) {
    return section.text(key, usual, RESOURCE, "a resource's name, such as " + usual);
  }
}
