package io.merapi.api.batch;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Model;

/** Makes a {@link Job} at each time of a schedule. */
@Model
@Group("batch.volcano.sh")
@Version("v1alpha1")
@ShortNames({"cronvcjob", "cronvj"})
public final class CronJob extends CustomResource<CronJobSpec, CronJobStatus>
    implements Namespaced {
  /** On each of its jobs: the time for which the job was made, in the CronJob's zone. */
  public static final String SCHEDULED_TIME = "volcano.sh/cronjob-scheduled-timestamp";

  @Override
  protected CronJobSpec initSpec() {
    return CronJobSpec.EMPTY;
  }

  @Override
  protected CronJobStatus initStatus() {
    return CronJobStatus.EMPTY;
  }
}
