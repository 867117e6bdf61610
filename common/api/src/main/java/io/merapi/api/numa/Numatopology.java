package io.merapi.api.numa;

import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Model;
import java.util.List;
import java.util.Map;

/** A node's CPUs and what its kubelet has given out. It has the node's name, and no status. */
@Model
@Group("nodeinfo.volcano.sh")
@Version("v1alpha1")
@Plural("numatopologies")
@ShortNames("numatopo")
public final class Numatopology extends CustomResource<NumatopologySpec, Void> {
  @Override
  protected NumatopologySpec initSpec() {
    return new NumatopologySpec(Map.of(), Map.of(), Map.of(), Map.of(), List.of());
  }
}
