package io.merapi.hub.karmada;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Model;
import io.merapi.hub.workload.Key;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Karmada's record of where one object is to go, as far as a hub reads it. */
@Model
@Group("work.karmada.io")
@Version("v1alpha2")
final class ResourceBinding extends CustomResource<JsonNode, JsonNode> implements Namespaced {
  @Override
  protected JsonNode initSpec() {
    return JsonMapper.shared().createObjectNode();
  }

  @Override
  protected JsonNode initStatus() {
    return JsonMapper.shared().createObjectNode();
  }

  /** Empty if it is of a kind that waits in no line. */
  Optional<Key> workload() {
    JsonNode resource = getSpec().path("resource");
    return Karmada.heldKind(
            resource.path("apiVersion").asString(""), resource.path("kind").asString(""))
        .map(kind ->
            new Key(kind, getMetadata().getNamespace(), resource.path("name").asString("")));
  }

  /** Those that Karmada has chosen. */
  List<String> clusters() {
    return getSpec()
        .path("clusters")
        .valueStream()
        .map(cluster -> cluster.path("name").asString(""))
        .toList();
  }

  boolean isSuspended() {
    return getSpec().path("suspension").path("scheduling").asBoolean(false);
  }
}
