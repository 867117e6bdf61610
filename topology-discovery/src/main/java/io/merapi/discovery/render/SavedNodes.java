package io.merapi.discovery.render;

import io.merapi.api.Names;
import io.merapi.discovery.reader.BadInputException;
import io.merapi.discovery.reader.Lldp;
import io.merapi.discovery.reader.NvLink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Nodes as {@code kubectl get nodes} saves them. */
final class SavedNodes {
  private final Map<String, JsonNode> metadata = new TreeMap<>();

  /** Adds the nodes in a document, and returns whether it is a node or a list of objects. */
  boolean add(JsonNode document) {
    JsonNode items = document.isArray() ? document : document.path("items");
    if (items.isArray()) {
      items.forEach(this::add);
      return true;
    }
    String name = document.path("metadata").path("name").stringValue("");
    boolean isNode = !name.isEmpty() && document.path("kind").stringValue("Node").equals("Node");
    if (isNode) {
      metadata.put(name, document.path("metadata"));
    }
    return isNode;
  }

  Set<String> names() {
    return metadata.keySet();
  }

  Map<String, Map<String, String>> labels() {
    Map<String, Map<String, String>> labels = new TreeMap<>();
    metadata.forEach((node, fields) ->
        labels.put(
            node,
            fields
                .path("labels")
                .propertyStream()
                .collect(
                    Collectors.toMap(
                        Map.Entry::getKey, label -> label.getValue().stringValue("")))));
    return labels;
  }

  /** What a node's own daemon has published comes before NVIDIA's label. */
  Map<String, String> nvLinkDomains() {
    Map<String, String> domains = values("labels", NvLink.CLIQUE_LABEL);
    domains.putAll(values("annotations", Names.NVLINK_DOMAIN));
    return domains;
  }

  List<Lldp.Dump> neighbours() {
    List<Lldp.Dump> dumps = new ArrayList<>();
    values("annotations", Names.LLDP_NEIGHBOURS)
        .forEach((node, annotation) -> {
          try {
            dumps.add(new Lldp.Dump(node, "", Lldp.published(annotation)));
          } catch (BadInputException bad) {
            throw new BadInputException(
                "%s of node %s: %s".formatted(Names.LLDP_NEIGHBOURS, node, bad.getMessage()));
          }
        });
    return dumps;
  }

  private Map<String, String> values(String kind, String key) {
    Map<String, String> values = new TreeMap<>();
    metadata.forEach((node, fields) ->
        fields.path(kind).path(key).stringValueOpt().ifPresent(value -> values.put(node, value)));
    return values;
  }
}
