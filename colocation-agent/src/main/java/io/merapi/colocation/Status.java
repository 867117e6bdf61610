package io.merapi.colocation;

import io.fabric8.kubernetes.api.model.Node;
import io.merapi.api.Metadata;
import io.merapi.api.colocation.ColocationNames;
import io.merapi.colocation.config.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The JSON of the node's status annotation. */
final class Status {
  private Status() {}

  /** Empty if there is nothing to say. */
  static Optional<String> of(Findings findings, Set<Kind> pressed) {
    if (findings.states().isEmpty() && findings.problems().isEmpty() && pressed.isEmpty()) {
      return Optional.empty();
    }
    Map<String, Object> status =
        Map.of(
            "features",
            findings.states(),
            "pressure",
            pressed.stream().map(Kind::word).sorted().toList(),
            "problems",
            findings.problems());
    return Optional.of(JsonMapper.shared().writeValueAsString(new TreeMap<>(status)));
  }

  /** What an earlier agent found under pressure. */
  static Set<Kind> pressureOn(Node node) {
    try {
      String json = Metadata.annotation(node, ColocationNames.STATUS).orElse("{}");
      List<String> words =
          JsonMapper.shared()
              .readTree(json)
              .path("pressure")
              .valueStream()
              .map(JsonNode::asString)
              .toList();
      return Stream.of(Kind.values())
          .filter(kind -> words.contains(kind.word()))
          .collect(Collectors.toSet());
    } catch (JacksonException _) {
      return Set.of();
    }
  }
}
