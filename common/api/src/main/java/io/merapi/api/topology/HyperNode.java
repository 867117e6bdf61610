package io.merapi.api.topology;

import static io.fabric8.crd.generator.annotation.AdditionalPrinterColumn.Type.DATE;
import static io.fabric8.crd.generator.annotation.AdditionalPrinterColumn.Type.INTEGER;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Model;
import java.util.List;

/** A network domain, such as a rack or all that hangs under one spine switch. */
@Model
@Group("topology.volcano.sh")
@Version("v1alpha1")
@ShortNames("hn")
@AdditionalPrinterColumn(name = "Tier", jsonPath = ".spec.tier")
@AdditionalPrinterColumn(name = "TierName", jsonPath = ".spec.tierName")
@AdditionalPrinterColumn(name = "NodeCount", jsonPath = ".status.nodeCount", type = INTEGER)
@AdditionalPrinterColumn(name = "Age", jsonPath = ".metadata.creationTimestamp", type = DATE)
public final class HyperNode extends CustomResource<HyperNodeSpec, HyperNodeStatus> {
  @Override
  protected HyperNodeSpec initSpec() {
    return new HyperNodeSpec(0, null, List.of());
  }

  @Override
  protected HyperNodeStatus initStatus() {
    return new HyperNodeStatus(null, List.of());
  }
}
