package io.merapi.api.shard;

import static io.fabric8.crd.generator.annotation.AdditionalPrinterColumn.Type.DATE;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Model;
import java.util.List;

/** The nodes that one scheduler is to keep to. */
@Model
@Group("shard.volcano.sh")
@Version("v1alpha1")
@ShortNames("nsh")
@AdditionalPrinterColumn(name = "AGE", jsonPath = ".metadata.creationTimestamp", type = DATE)
public final class NodeShard extends CustomResource<NodeShardSpec, NodeShardStatus> {
  @Override
  @Required
  public NodeShardSpec getSpec() {
    return super.getSpec();
  }

  @Override
  protected NodeShardSpec initSpec() {
    return new NodeShardSpec(List.of());
  }

  @Override
  protected NodeShardStatus initStatus() {
    return new NodeShardStatus(List.of(), List.of(), List.of(), null);
  }
}
