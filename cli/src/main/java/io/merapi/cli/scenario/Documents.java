package io.merapi.cli.scenario;

import io.merapi.cli.document.Json;
import io.merapi.cli.document.YamlReader;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.trace.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads the objects in a file of manifests, or in a snapshot. */
public final class Documents {
  private static final Set<String> TEXT_FIELDS =
      Set.of(
          "annotations",
          "labels",
          "limits",
          "requests",
          "allocatable",
          "capacity",
          "nodeSelector",
          "matchLabels");

  /** An object, and words that say where it stands. */
  public record Document(ObjectNode object, String place) {
    String kind() {
      return Json.text(object, "apiVersion") + " " + Json.text(object, "kind");
    }

    Failure fault(String cause) {
      return new Failure(
          Exit.BAD_INPUT,
          "%s (%s %s): %s".formatted(place, Json.text(object, "kind"), Json.name(object), cause));
    }
  }

  private Documents() {}

  public static List<Document> in(Source source, Consumer<String> warnings) {
    List<Document> documents = new ArrayList<>();
    List<JsonNode> trees = treesIn(source, warnings);
    for (int index = 0; index < trees.size(); index++) {
      take(trees.get(index), "%s, document %d".formatted(source.path(), index + 1), documents);
    }
    if (documents.isEmpty()) {
      throw source.fault("it holds no object");
    }
    return documents;
  }

  private static List<JsonNode> treesIn(Source source, Consumer<String> warnings) {
    try {
      // A snapshot can be too large for the reader of YAML.
      return List.of(JsonMapper.shared().readTree(source.bytes())).stream()
          .filter(tree -> !tree.isMissingNode())
          .toList();
    } catch (JacksonException _) {
      try {
        return new YamlReader(
                TEXT_FIELDS::contains, warning -> warnings.accept(source.path() + ": " + warning))
            .read(source.bytes());
      } catch (IllegalArgumentException failure) {
        throw source.fault(String.valueOf(failure.getMessage()));
      }
    }
  }

  private static void take(JsonNode tree, String place, List<Document> documents) {
    String kind = Json.text(tree, "kind");
    if (kind.endsWith("List") && tree.has("items")) {
      List<JsonNode> items = Json.list(tree, "items");
      for (int index = 0; index < items.size(); index++) {
        take(items.get(index), place + ", item " + (index + 1), documents);
      }
    } else if (tree instanceof ObjectNode object
        && !kind.isEmpty()
        && object.path("metadata").isObject()) {
      documents.add(new Document(object, place));
    } else {
      throw new Failure(
          Exit.BAD_INPUT, place + ": it is no Kubernetes object, as it has no kind or no metadata");
    }
  }
}
