package io.merapi.api.flow;

import static io.fabric8.crd.generator.annotation.AdditionalPrinterColumn.Type.DATE;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Model;
import java.util.List;

/** Jobs that start one after another, each made from the {@link JobTemplate} of its step's name. */
@Model
@Group("flow.volcano.sh")
@Version("v1alpha1")
@ShortNames("jf")
@AdditionalPrinterColumn(name = "Status", jsonPath = ".status.state.phase")
@AdditionalPrinterColumn(name = "Age", jsonPath = ".metadata.creationTimestamp", type = DATE)
public final class JobFlow extends CustomResource<JobFlowSpec, JobFlowStatus>
    implements Namespaced {
  @Override
  protected JobFlowSpec initSpec() {
    return new JobFlowSpec(List.of(), null);
  }

  @Override
  protected JobFlowStatus initStatus() {
    return JobFlowStatus.EMPTY;
  }
}
