package io.merapi.api.flow;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.batch.JobSpec;
import io.merapi.api.schema.Model;
import java.util.List;

/** A job that does not run, for flows to copy. */
@Model
@Group("flow.volcano.sh")
@Version("v1alpha1")
@ShortNames("jt")
public final class JobTemplate extends CustomResource<JobSpec, JobTemplateStatus>
    implements Namespaced {
  @Override
  protected JobSpec initSpec() {
    return JobSpec.EMPTY;
  }

  @Override
  protected JobTemplateStatus initStatus() {
    return new JobTemplateStatus(List.of());
  }
}
