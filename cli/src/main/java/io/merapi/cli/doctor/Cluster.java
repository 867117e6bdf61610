package io.merapi.cli.doctor;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.merapi.cli.client.Api;
import io.merapi.cli.client.Kind;
import io.merapi.cli.client.Location;
import io.merapi.cli.document.Json;
import io.merapi.cli.terminal.Failure;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the cluster for all the checks, each collection once. A refusal is a {@link Failure}. */
final class Cluster {
  static final Kind CONFIG_MAP = new Kind("v1", "ConfigMap");
  static final Kind DEPLOYMENT = new Kind("apps/v1", "Deployment");

  private static final String PAGE_SIZE = "500";

  private final Api api;
  private final Map<Location, List<JsonNode>> collections = new HashMap<>();

  Cluster(Api api) {
    this.api = api;
  }

  static Kind kindOf(Class<? extends HasMetadata> type) {
    return new Kind(HasMetadata.getApiVersion(type), HasMetadata.getKind(type));
  }

  static String title(JsonNode object) {
    return title(Json.text(object, "kind"), Json.namespace(object), Json.name(object));
  }

  static String title(String kind, String namespace, String name) {
    return kind + " " + (namespace.isEmpty() ? name : namespace + "/" + name);
  }

  /** For what only refines a check, and is reported by another if it cannot be read. */
  static <T> List<T> ifReadable(Supplier<List<T>> reading) {
    try {
      return reading.get();
    } catch (Failure _) {
      return List.of();
    }
  }

  List<JsonNode> all(Kind kind) {
    return all(kind.everywhere());
  }

  /** A kind that the cluster does not serve has no objects. */
  List<JsonNode> all(Location collection) {
    return collections.computeIfAbsent(
        collection, _ -> unlessAbsent(() -> pages(collection)).orElse(List.of()));
  }

  Optional<JsonNode> find(Location object) {
    return unlessAbsent(() -> api.get(object));
  }

  private List<JsonNode> pages(Location collection) {
    List<JsonNode> objects = new ArrayList<>();
    String next = "";
    do {
      JsonNode page = api.get(collection.with("limit", PAGE_SIZE).with("continue", next));
      for (JsonNode item : Json.list(page, "items")) {
        if (item instanceof ObjectNode object) {
          object.withObjectProperty("metadata").remove("managedFields");
          objects.add(collection.kind().blank().setAll(object));
        }
      }
      next = Json.text(page, "metadata", "continue");
    } while (!next.isEmpty());
    return objects;
  }

  private static <T> Optional<T> unlessAbsent(Supplier<T> reading) {
    try {
      return Optional.of(reading.get());
    } catch (Failure failure) {
      if (failure.status() == HttpURLConnection.HTTP_NOT_FOUND) {
        return Optional.empty();
      }
      throw failure;
    }
  }
}
