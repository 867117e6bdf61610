package io.merapi.api.training;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Model;
import java.util.List;
import java.util.Map;

/** Jobs that start together, in one cluster or several. Only a hub serves it. */
@Model
@Group("training.volcano.sh")
@Version("v1alpha1")
@ShortNames({"hyperjob", "hj"})
public final class HyperJob extends CustomResource<HyperJobSpec, HyperJobStatus>
    implements Namespaced {
  // Labels of its parts.
  public static final String NAME = "volcano.sh/hyperjob-name";
  public static final String REPLICATED_JOB = "volcano.sh/replicatedjob-name";

  @Override
  protected HyperJobSpec initSpec() {
    return new HyperJobSpec(List.of(), null, null, Map.of());
  }

  @Override
  protected HyperJobStatus initStatus() {
    return new HyperJobStatus(List.of(), List.of(), null, null);
  }
}
