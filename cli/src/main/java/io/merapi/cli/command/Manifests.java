package io.merapi.cli.command;

import io.merapi.cli.client.Kind;
import io.merapi.cli.document.Json;
import io.merapi.cli.document.YamlReader;
import io.merapi.cli.terminal.Exit;
import io.merapi.cli.terminal.Failure;
import io.merapi.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The objects of one kind in the files that a user names. */
final class Manifests {
  static final String HELP = "YAML or JSON, or - for the standard input. May be repeated.";
  private static final Path STANDARD_INPUT = Path.of("-");

  /** Volcano's vcctl takes a number in such a field for text, where the API server would refuse. */
  private static final Set<String> TEXT_FIELDS =
      Set.of(
          "annotations",
          "args",
          "command",
          "image",
          "labels",
          "limits",
          "matchLabels",
          "name",
          "namespace",
          "nodeSelector",
          "plugins",
          "queue",
          "requests",
          "targets",
          "value",
          "values");

  private final Kind kind;
  private final Terminal terminal;
  private final List<ObjectNode> objects = new ArrayList<>();
  private Exit exit = Exit.DONE;

  /** Reads them all first, so that nothing is done with a damaged file. */
  Manifests(Kind kind, List<Path> files, Terminal terminal) {
    this.kind = kind;
    this.terminal = terminal;
    for (Path file : files) {
      String source = file.equals(STANDARD_INPUT) ? "the standard input" : file.toString();
      List<JsonNode> documents = read(file, source);
      if (documents.isEmpty()) {
        throw Action.badInput(source + " holds no " + kind.title());
      }
      for (int index = 0; index < documents.size(); index++) {
        take(documents.get(index), "document %d of %s".formatted(index + 1, source));
      }
    }
  }

  int size() {
    return objects.size();
  }

  /** Does something with each object and its namespace. One that fails does not stop the rest. */
  Exit forEach(NamespacedAction action, Session session, BiConsumer<ObjectNode, String> task) {
    String asked = action.namespace;
    for (ObjectNode object : objects) {
      String own = Json.namespace(object);
      try {
        if (asked != null && !own.isEmpty() && !own.equals(asked)) {
          throw Action.badInput(
              "%s %s names the namespace %s, but --namespace is %s"
                  .formatted(kind.title(), Json.name(object), own, asked));
        }
        task.accept(object, own.isEmpty() ? action.namespace(session) : own);
      } catch (Failure failure) {
        if (failure.exit() == Exit.NO_CLUSTER) {
          throw failure;
        }
        report(failure);
      }
    }
    return exit;
  }

  private List<JsonNode> read(Path file, String source) {
    try {
      return new YamlReader(
              TEXT_FIELDS::contains, warning -> terminal.warn(source + ": " + warning))
          .read(
              file.equals(STANDARD_INPUT)
                  ? terminal.in().readAllBytes()
                  : Files.readAllBytes(file));
    } catch (IOException | IllegalArgumentException failure) {
      throw new Failure(Exit.BAD_INPUT, "cannot read " + source, failure);
    }
  }

  private void take(JsonNode document, String place) {
    if (Json.text(document, "kind").endsWith("List") && document.has("items")) {
      Json.list(document, "items").forEach(item -> take(item, "an item of " + place));
      return;
    }
    if (!(document instanceof ObjectNode fields
        && fields.path("metadata") instanceof ObjectNode metadata)) {
      report(Action.badInput(place + " is no " + kind.title() + ": it has no metadata"));
      return;
    }
    ObjectNode object = kind.blank().setAll(fields);
    String found = Json.text(object, "kind") + " of " + Json.text(object, "apiVersion");
    String wanted = kind.title() + " of " + kind.apiVersion();
    if (!found.equals(wanted)) {
      report(
          Action.badInput(
              "left out %s: it is a %s, not a %s; use kubectl for it"
                  .formatted(place, found, wanted)));
      return;
    }
    // What "-o yaml" printed can be given again.
    metadata.remove("resourceVersion");
    objects.add(object);
  }

  private void report(Failure failure) {
    Exit latest = terminal.report(failure);
    if (exit == Exit.DONE) {
      exit = latest;
    }
  }
}
