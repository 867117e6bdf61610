package io.merapi.numa.kubelet;

import io.merapi.api.Quantities;
import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails.Managers;
import io.merapi.api.numa.NumatopologySpec;
import io.merapi.gpu.host.Documents;
import io.merapi.numa.machine.Folder;
import io.merapi.numa.machine.UnreadableException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Puts a kubelet's configuration together as it does: the file, the drop-ins, and then the flags.
 */
public final class SettingsReader {
  private static final String KIND = "KubeletConfiguration";
  private static final int DEEPEST_DROP_IN = 16;
  private static final Map<String, String> TEXT_FLAGS =
      Map.of(
          "--cpu-manager-policy", "cpuManagerPolicy",
          "--memory-manager-policy", "memoryManagerPolicy",
          "--topology-manager-policy", "topologyManagerPolicy",
          "--topology-manager-scope", "topologyManagerScope",
          "--reserved-cpus", "reservedSystemCPUs");
  private static final Map<String, String> MAP_FLAGS =
      Map.of(
          "--cpu-manager-policy-options", "cpuManagerPolicyOptions",
          "--topology-manager-policy-options", "topologyManagerPolicyOptions",
          "--kube-reserved", "kubeReserved",
          "--system-reserved", "systemReserved");

  private final ObjectNode merged = JsonMapper.shared().createObjectNode();

  /** Adds a file that need not be the host's. */
  public SettingsReader file(Path file) {
    return merge(Folder.parse(file, SettingsReader::document));
  }

  /** Adds a file of the host. */
  public SettingsReader file(Folder root, String path) {
    return merge(
        root.read(path, SettingsReader::document).orElseThrow(() -> unseen(root.at(path))));
  }

  /** Adds each {@code .conf} file below a folder, in the order of their names. */
  public SettingsReader dropIns(Folder folder) {
    if (!folder.isFolder()) {
      throw unseen(folder);
    }
    walk(folder, DEEPEST_DROP_IN);
    return this;
  }

  /** Adds the files that a kubelet's flags name. */
  public SettingsReader filesOf(KubeletProcess kubelet, Folder root) {
    kubelet.value("--config").filter(path -> !path.isEmpty()).ifPresent(path -> file(root, path));
    kubelet
        .value("--config-dir")
        .filter(path -> !path.isEmpty())
        .ifPresent(path -> dropIns(root.at(path)));
    return this;
  }

  /** A flag replaces the whole of a map, where a drop-in adds to it. */
  public SettingsReader flagsOf(KubeletProcess kubelet) {
    TEXT_FLAGS.forEach(
        (flag, field) -> kubelet.value(flag).ifPresent(value -> merged.put(field, value)));
    MAP_FLAGS.forEach((flag, field) -> {
      if (kubelet.value(flag).isPresent()) {
        ObjectNode map = merged.putObject(field);
        kubelet.values(flag).stream()
            .flatMap(value -> Stream.of(value.split(",")))
            .map(pair -> pair.split("=", 2))
            .filter(pair -> pair.length == 2)
            .forEach(pair -> map.put(pair[0].strip(), pair[1].strip()));
      }
    });
    return this;
  }

  public KubeletSettings settings() {
    try {
      return settings(merged);
    } catch (IllegalArgumentException failure) {
      throw new UnreadableException("the kubelet's flags: " + failure.getMessage());
    }
  }

  private void walk(Folder folder, int levelsLeft) {
    for (String name : folder.names()) {
      if (folder.at(name).isFolder()) {
        if (levelsLeft > 0) {
          walk(folder.at(name), levelsLeft - 1);
        }
      } else if (name.endsWith(".conf")) {
        file(folder, name);
      }
    }
  }

  /** A JSON merge patch, for the two levels that the fields we read have. Null reads as absent. */
  private SettingsReader merge(JsonNode document) {
    document.forEachEntry((field, value) -> {
      if (value instanceof ObjectNode later && merged.get(field) instanceof ObjectNode earlier) {
        earlier.setAll(later);
      } else {
        merged.set(field, value);
      }
    });
    return this;
  }

  private static UnreadableException unseen(Folder path) {
    return new UnreadableException(
        "the kubelet's configuration %s is not at %s. In a pod, add it to the chart's numaAgent.configPaths"
            .formatted(path.path(), path));
  }

  private static JsonNode document(String text) {
    // YAML forbids the tabs that JSON is often indented with.
    boolean isJson = text.matches("(?s)\uFEFF?\\{\\s*\".*");
    JsonNode document = isJson ? Documents.json(text) : Documents.yaml(text);
    if (!document.isObject() || !text(document, "kind", "").equals(KIND)) {
      throw new IllegalArgumentException("its kind is not " + KIND);
    }
    settings(document); // So that a fault is blamed on the file that has it.
    return document;
  }

  private static KubeletSettings settings(JsonNode document) {
    IdSet reservedCpus =
        field("reservedSystemCPUs", () -> IdSet.parse(text(document, "reservedSystemCPUs", "")));
    Map<String, Long> reserved = new TreeMap<>();
    for (String field : List.of("kubeReserved", "systemReserved")) {
      Map<String, String> amounts = map(document, field);
      amounts.keySet().retainAll(Set.of(NumatopologySpec.CPU, "memory"));
      field(field, () -> Quantities.amounts(amounts))
          .forEach((resource, amount) -> reserved.merge(resource, amount, Long::sum));
    }
    if (!reservedCpus.isEmpty()) {
      reserved.put(NumatopologySpec.CPU, reservedCpus.size() * 1000L);
    }
    return new KubeletSettings(
        choice(document, "cpuManagerPolicy", NumatopologySpec.NONE, KubeletSettings.STATIC),
        choice(
            document,
            "topologyManagerPolicy",
            NumatopologySpec.NONE,
            "best-effort",
            "restricted",
            "single-numa-node"),
        new Managers(
            choice(document, "topologyManagerScope", Managers.DEFAULTS.topologyScope(), "pod"),
            options(document, "topologyManagerPolicyOptions"),
            options(document, "cpuManagerPolicyOptions"),
            choice(document, "memoryManagerPolicy", Managers.DEFAULTS.memoryPolicy(), "Static")),
        reservedCpus,
        reserved);
  }

  /** One of the values that a kubelet starts with. The first is the default. */
  private static String choice(JsonNode document, String field, String... values) {
    String value = text(document, field, values[0]);
    if (!List.of(values).contains(value)) {
      throw new IllegalArgumentException(
          "%s is '%s', which is not one of %s".formatted(field, value, String.join(", ", values)));
    }
    return value;
  }

  /** The kubelet takes several spellings of true. Readers need know only one. */
  private static Map<String, String> options(JsonNode document, String field) {
    Map<String, String> options = map(document, field);
    options.replaceAll((_, value) -> value.matches("1|t|T|True|TRUE") ? "true" : value);
    return options;
  }

  private static Map<String, String> map(JsonNode document, String field) {
    JsonNode node = document.path(field);
    if (document.hasNonNull(field) && !node.isObject()) {
      throw new IllegalArgumentException(field + " must be a map");
    }
    Map<String, String> map = new TreeMap<>();
    node.propertyNames().stream()
        .filter(node::hasNonNull)
        .forEach(key -> map.put(key, text(node, key, "")));
    return map;
  }

  private static String text(JsonNode parent, String field, String absent) {
    JsonNode node = parent.path(field);
    if (node.isContainer()) {
      throw new IllegalArgumentException(field + " must be a string");
    }
    return !parent.hasNonNull(field) || node.asString().isEmpty() ? absent : node.asString();
  }

  private static <T> T field(String name, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException failure) {
      throw new IllegalArgumentException(name + ": " + failure.getMessage(), failure);
    }
  }
}
