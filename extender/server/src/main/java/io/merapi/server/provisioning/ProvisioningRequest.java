package io.merapi.server.provisioning;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Model;
import java.util.List;
import java.util.Map;

/** As much of the resource as we use. Its CRD comes with the autoscaler. */
@Model
@Group("autoscaling.x-k8s.io")
@Version("v1")
public final class ProvisioningRequest
    extends CustomResource<ProvisioningRequest.Spec, ProvisioningRequest.Status>
    implements Namespaced {
  static final int MOST_POD_SETS = 32;

  /** It cannot be changed. */
  @Model
  public record Spec(
      String provisioningClassName, Map<String, String> parameters, List<PodSet> podSets) {}

  /** So many like pods. */
  @Model
  public record PodSet(TemplateName podTemplateRef, int count) {}

  /** A PodTemplate in the request's namespace. */
  @Model
  public record TemplateName(String name) {}

  /** The autoscaler's answer. */
  @Model
  public record Status(List<Condition> conditions) {
    public Status {
      conditions = Absent.asEmpty(conditions);
    }
  }
}
