package io.merapi.api.scheduling;

import static io.fabric8.crd.generator.annotation.AdditionalPrinterColumn.Type.DATE;
import static io.fabric8.crd.generator.annotation.AdditionalPrinterColumn.Type.INTEGER;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Model;
import java.util.List;
import java.util.Map;

/** Pods that start together. It has no status subresource: status is patched on the object. */
@Model
@Group("scheduling.volcano.sh")
@Version("v1beta1")
@ShortNames({"pg", "podgroup-v1beta1"})
@AdditionalPrinterColumn(name = "STATUS", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "minMember", jsonPath = ".spec.minMember", type = INTEGER)
@AdditionalPrinterColumn(name = "RUNNINGS", jsonPath = ".status.running", type = INTEGER)
@AdditionalPrinterColumn(name = "AGE", jsonPath = ".metadata.creationTimestamp", type = DATE)
@AdditionalPrinterColumn(name = "QUEUE", jsonPath = ".spec.queue", priority = 1)
public final class PodGroup extends CustomResource<PodGroupSpec, PodGroupStatus>
    implements Namespaced {
  @Override
  protected PodGroupSpec initSpec() {
    return new PodGroupSpec(0, Map.of(), Map.of(), Queue.DEFAULT, null, null, List.of());
  }

  @Override
  protected PodGroupStatus initStatus() {
    return new PodGroupStatus(null, 0, 0, 0, List.of());
  }
}
