package io.merapi.hub.karmada;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Narrows the placement of a ResourceBinding to some clusters. */
final class Placements {
  private static final String NAMES = "clusterNames";

  private Placements() {}

  /** Empty if that would leave it none: to Karmada, an empty list means all. */
  static Optional<ObjectNode> narrowed(JsonNode placement, Set<String> clusters) {
    ObjectNode result =
        placement instanceof ObjectNode given
            ? given.deepCopy()
            : JsonMapper.shared().createObjectNode();
    if (result.path("clusterAffinities") instanceof ArrayNode terms && !terms.isEmpty()) {
      terms.removeIf(term -> !(term instanceof ObjectNode affinity && narrow(affinity, clusters)));
      return Optional.of(result).filter(_ -> !terms.isEmpty());
    }
    return Optional.of(result)
        .filter(_ -> narrow(result.withObjectProperty("clusterAffinity"), clusters));
  }

  private static boolean narrow(ObjectNode affinity, Set<String> clusters) {
    List<String> given = affinity.path(NAMES).valueStream().map(name -> name.asString("")).toList();
    List<String> kept =
        given.isEmpty()
            ? List.copyOf(clusters)
            : given.stream().filter(clusters::contains).toList();
    kept.forEach(affinity.putArray(NAMES)::add);
    return !kept.isEmpty();
  }
}
