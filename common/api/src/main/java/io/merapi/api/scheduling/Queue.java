package io.merapi.api.scheduling;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Model;
import java.util.Map;

/** A share of the cluster. */
@Model
@Group("scheduling.volcano.sh")
@Version("v1beta1")
@ShortNames({"q", "queue-v1beta1"})
@AdditionalPrinterColumn(name = "PARENT", jsonPath = ".spec.parent")
public final class Queue extends CustomResource<QueueSpec, QueueStatus> {
  public static final String ROOT = "root";
  public static final String DEFAULT = "default";

  /** An annotation: "true" while the queue is closed only because one above it is. */
  public static final String CLOSED_BY_PARENT = "volcano.sh/closed-by-parent";

  /** An annotation: what is inconsistent about the queue, for as long as it is. */
  public static final String FAULTS = "merapi.io/faults";

  @Override
  protected QueueSpec initSpec() {
    return QueueSpec.unlimited(null, true);
  }

  @Override
  protected QueueStatus initStatus() {
    return new QueueStatus(null, Map.of(), 0, 0, 0, 0, 0, null);
  }
}
