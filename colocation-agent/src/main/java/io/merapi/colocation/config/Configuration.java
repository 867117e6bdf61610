package io.merapi.colocation.config;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.merapi.api.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The JSON of Volcano's {@code colocation-config}.
 *
 * @param warnings one for each thing in it that has no effect
 */
public record Configuration(Values global, List<Pool> pools, List<String> warnings) {
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  /** The values include the global ones. */
  public record Pool(Selector nodes, Values values) {}

  /**
   * Throws an {@link IllegalArgumentException} if any part is wrong, whichever nodes that is for.
   */
  public static Configuration parse(String text) {
    List<String> warnings = new ArrayList<>();
    Map<String, JsonNode> document = entriesOf(treeOf(text), "the document");
    JsonNode globalSection = document.remove("globalConfig");
    JsonNode poolList = document.remove("nodesConfig");
    if (globalSection == null && poolList == null && !document.isEmpty()) {
      throw new IllegalArgumentException("it has neither globalConfig nor nodesConfig");
    }
    document.keySet().forEach(key -> warnings.add(key + " is not supported"));
    Values global =
        Values.NONE.overlaidWith(
            Values.read(entriesOf(globalSection, "globalConfig"), "globalConfig", warnings::add),
            "globalConfig");
    if (poolList != null && !poolList.isArray()) {
      throw new IllegalArgumentException("nodesConfig must be a list");
    }
    List<Pool> pools = new ArrayList<>();
    for (int index = 0; poolList != null && index < poolList.size(); index++) {
      String path = "nodesConfig[%d]".formatted(index);
      Map<String, JsonNode> pool = entriesOf(poolList.get(index), path);
      Selector nodes = selectorOf(pool.remove("selector"), path + ".selector", warnings);
      pools.add(new Pool(nodes, global.overlaidWith(Values.read(pool, path, warnings::add), path)));
    }
    return new Configuration(global, pools, warnings);
  }

  /** As in Volcano, only the last entry that selects the node counts. */
  public Values forNode(Map<String, String> labels) {
    return pools.reversed().stream()
        .filter(pool -> pool.nodes.test(labels))
        .findFirst()
        .map(Pool::values)
        .orElse(global);
  }

  /** Without those that are null. Its keys heed no case. */
  static Map<String, JsonNode> entriesOf(@Nullable JsonNode object, String path) {
    if (object != null && !object.isObject()) {
      throw new IllegalArgumentException(path + " must be an object");
    }
    Map<String, JsonNode> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (object != null) {
      object.forEachEntry(entries::put);
    }
    entries.values().removeIf(JsonNode::isNull);
    return entries;
  }

  private static JsonNode treeOf(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("it is empty");
    }
    try {
      return JSON.readTree(text.replaceFirst("^\uFEFF", ""));
    } catch (JacksonException failure) {
      String line =
          failure.getLocation() == null ? "" : " in line " + failure.getLocation().getLineNr();
      throw new IllegalArgumentException(
          "it is not JSON%s: %s".formatted(line, failure.getOriginalMessage()), failure);
    }
  }

  /** A misspelt key would leave a selector empty, and so choose every node. */
  private static Selector selectorOf(@Nullable JsonNode tree, String path, List<String> warnings) {
    if (tree == null) {
      warnings.add(path + " is missing, so the entry is for no node");
      return Selector.NOTHING;
    }
    try {
      LabelSelector given = JSON.treeToValue(tree, LabelSelector.class);
      if (!given.getAdditionalProperties().isEmpty()) {
        throw new IllegalArgumentException("it takes only matchLabels and matchExpressions");
      }
      Selector selector = Selector.of(given);
      selector.checkAsLabelSelector();
      return selector;
    } catch (IllegalArgumentException failure) {
      throw new IllegalArgumentException(
          "%s is no label selector: %s".formatted(path, failure.getMessage()), failure);
    } catch (RuntimeException failure) {
      throw new IllegalArgumentException(path + " is no label selector", failure);
    }
  }
}
