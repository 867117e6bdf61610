package io.merapi.discovery.reader;

import io.merapi.discovery.graph.Fabric;
import io.merapi.discovery.graph.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Reads the places of nodes from their labels, as Volcano's {@code networkTopologyTypes} says. */
public final class Labels {
  private static final String HOSTNAME = "kubernetes.io/hostname";

  private Labels() {}

  /** The label keys of each type, the top tier first. */
  public static Map<String, List<String>> types(JsonNode networkTopologyTypes) {
    if (!networkTopologyTypes.isObject() || networkTopologyTypes.isEmpty()) {
      throw new BadInputException(
          "networkTopologyTypes must map each type to a list of nodeLabel entries");
    }
    Map<String, List<String>> types = new LinkedHashMap<>();
    networkTopologyTypes.forEachEntry((type, entries) -> {
      List<String> keys =
          entries.valueStream().map(entry -> entry.path("nodeLabel").stringValue("")).toList();
      if (!entries.isArray() || keys.contains("")) {
        throw new BadInputException(
            "networkTopologyTypes.%s must be a list of nodeLabel entries".formatted(type));
      }
      if (tiers(keys).isEmpty() || Set.copyOf(keys).size() < keys.size()) {
        throw new BadInputException(
            "networkTopologyTypes.%s needs a label above %s, and each label only once"
                .formatted(type, HOSTNAME));
      }
      types.put(type, keys);
    });
    return types;
  }

  /** A node that has the lowest label of several types belongs to the first of them. */
  public static Fabric fabric(
      Map<String, List<String>> types, Map<String, Map<String, String>> labelsOfNodes) {
    Fabric.Builder fabric = new Fabric.Builder(Source.LABEL);
    List<String> ofSeveralTypes = new ArrayList<>();
    labelsOfNodes.forEach((node, labels) -> {
      List<List<Fabric.Place>> chains =
          types.entrySet().stream()
              .map(type -> chain(type.getKey(), type.getValue(), labels))
              .filter(chain -> !chain.isEmpty())
              .toList();
      if (!chains.isEmpty()) {
        fabric.place(node, chains.getFirst());
      }
      if (chains.size() > 1) {
        ofSeveralTypes.add(node);
      }
    });
    fabric.warn("nodes with the labels of several types are placed by the first", ofSeveralTypes);
    return fabric.build();
  }

  private static List<Fabric.Place> chain(
      String type, List<String> keys, Map<String, String> labels) {
    List<Fabric.Place> chain = new ArrayList<>();
    for (String key : tiers(keys).reversed()) {
      String value = labels.getOrDefault(key, "");
      if (value.isEmpty()) {
        break;
      }
      chain.add(new Fabric.Place(key, "%s-tier%d-%s".formatted(type, chain.size() + 1, value)));
    }
    return chain;
  }

  private static List<String> tiers(List<String> keys) {
    return keys.stream().filter(key -> !key.equals(HOSTNAME)).toList();
  }
}
