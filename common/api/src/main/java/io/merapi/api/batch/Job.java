package io.merapi.api.batch;

import static io.fabric8.crd.generator.annotation.AdditionalPrinterColumn.Type.DATE;
import static io.fabric8.crd.generator.annotation.AdditionalPrinterColumn.Type.INTEGER;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.Metadata;
import io.merapi.api.schema.Model;
import java.util.Optional;

/** Tasks of like pods that start as one gang, with rules for when they fail. */
@Model
@Group("batch.volcano.sh")
@Version("v1alpha1")
@ShortNames({"vcjob", "vj"})
@AdditionalPrinterColumn(name = "STATUS", jsonPath = ".status.state.phase")
@AdditionalPrinterColumn(name = "minAvailable", jsonPath = ".status.minAvailable", type = INTEGER)
@AdditionalPrinterColumn(name = "RUNNINGS", jsonPath = ".status.running", type = INTEGER)
@AdditionalPrinterColumn(name = "AGE", jsonPath = ".metadata.creationTimestamp", type = DATE)
@AdditionalPrinterColumn(name = "QUEUE", jsonPath = ".spec.queue", priority = 1)
public final class Job extends CustomResource<JobSpec, JobStatus> implements Namespaced {
  @Override
  protected JobSpec initSpec() {
    return JobSpec.EMPTY;
  }

  @Override
  protected JobStatus initStatus() {
    return JobStatus.EMPTY;
  }

  /** The reference that makes this job the controller of another object. */
  public OwnerReference asOwner() {
    return Metadata.controlledBy(this);
  }

  /** The reference to the Job that controls an object, if one does. */
  public static Optional<OwnerReference> ownerOf(HasMetadata object) {
    return Metadata.controller(object)
        .filter(owner ->
            "Job".equals(owner.getKind())
                && HasMetadata.getApiVersion(Job.class).equals(owner.getApiVersion()));
  }
}
