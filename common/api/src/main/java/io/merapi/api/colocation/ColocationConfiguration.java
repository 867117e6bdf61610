package io.merapi.api.colocation;

import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Model;
import java.util.List;

/** How the memory of some pods of one namespace is throttled and protected. */
@Model
@Group("config.volcano.sh")
@Version("v1alpha1")
public final class ColocationConfiguration
    extends CustomResource<ColocationConfigurationSpec, ColocationConfigurationStatus>
    implements Namespaced {
  @Override
  @Required
  public ColocationConfigurationSpec getSpec() {
    return super.getSpec();
  }

  @Override
  protected ColocationConfigurationSpec initSpec() {
    return new ColocationConfigurationSpec(null, null);
  }

  @Override
  protected ColocationConfigurationStatus initStatus() {
    return new ColocationConfigurationStatus(List.of());
  }
}
