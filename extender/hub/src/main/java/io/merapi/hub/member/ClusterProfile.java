package io.merapi.hub.member;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** SIG Multicluster's record of a cluster, as far as a hub reads it. */
@Model
abstract sealed class ClusterProfile extends CustomResource<JsonNode, ClusterProfile.Status>
    implements Namespaced {
  /** The newest first. */
  static final List<Class<? extends ClusterProfile>> VERSIONS =
      List.of(V1Alpha2.class, V1Alpha1.class);

  @Group("multicluster.x-k8s.io")
  @Version("v1alpha2")
  @Kind("ClusterProfile")
  static final class V1Alpha2 extends ClusterProfile {}

  @Group("multicluster.x-k8s.io")
  @Version("v1alpha1")
  @Kind("ClusterProfile")
  static final class V1Alpha1 extends ClusterProfile {}

  @Override
  protected JsonNode initSpec() {
    return JsonMapper.shared().createObjectNode();
  }

  @Override
  protected Status initStatus() {
    return new Status(List.of(), List.of());
  }

  /** The second list is the older name of the first. */
  @Model
  record Status(List<Provider> accessProviders, List<Provider> credentialProviders) {
    Status {
      accessProviders = Absent.asEmpty(accessProviders);
      credentialProviders = Absent.asEmpty(credentialProviders);
    }
  }

  /** Its cluster has the fields of one in a kubeconfig. */
  @Model
  record Provider(@Nullable String name, Map<String, Object> cluster) {
    Provider {
      cluster = Absent.asEmpty(cluster);
    }

    /**
     * One of the settings that the cluster's manager has left for the provider's plugin, or empty.
     */
    String setting(String field) {
      JsonNode tree = JsonMapper.shared().valueToTree(cluster);
      return tree.path("extensions")
          .valueStream()
          .filter(extension ->
              extension.path("name").asString("").equals("client.authentication.k8s.io/exec"))
          .map(extension -> extension.path("extension").path(field).asString(""))
          .findFirst()
          .orElse("");
    }
  }
}
