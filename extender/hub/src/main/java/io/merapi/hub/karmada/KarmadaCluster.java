package io.merapi.hub.karmada;

import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.Quantities;
import io.merapi.api.schema.Model;
import io.merapi.engine.spec.Resources;
import io.merapi.hub.workload.Charges;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One of Karmada's members. */
@Model
@Group("cluster.karmada.io")
@Version("v1alpha1")
@Kind("Cluster")
@Plural("clusters")
final class KarmadaCluster extends CustomResource<JsonNode, JsonNode> {
  @Override
  protected JsonNode initSpec() {
    return JsonMapper.shared().createObjectNode();
  }

  @Override
  protected JsonNode initStatus() {
    return JsonMapper.shared().createObjectNode();
  }

  Optional<JsonNode> readiness() {
    return getStatus()
        .path("conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asString("").equals("Ready"))
        .findFirst();
  }

  boolean isReady() {
    return readiness()
        .filter(condition -> condition.path("status").asString("").equals("True"))
        .isPresent();
  }

  Resources size() {
    return summary("allocatable");
  }

  Resources free() {
    return Charges.beyond(size(), summary("allocated"));
  }

  private Resources summary(String field) {
    Map<String, Long> amounts = new HashMap<>();
    getStatus()
        .path("resourceSummary")
        .path(field)
        .forEachEntry((resource, quantity) -> {
          try {
            amounts.put(resource, Quantities.amount(resource, quantity.asString("")));
          } catch (IllegalArgumentException _) {
            // The rest of the fleet still counts.
          }
        });
    return new Resources(amounts);
  }
}
