package io.merapi.api.hub;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.merapi.api.schema.Absent;
import io.merapi.api.schema.Int32;
import io.merapi.api.schema.Model;
import java.util.List;

/**
 * Where the parts of a Job or HyperJob are. The hub writes it before it makes any copy, and a copy
 * that it does not name is removed. Tenants cannot write it.
 */
@Model
@Group("merapi.io")
@Version("v1alpha1")
@Plural("dispatches")
@AdditionalPrinterColumn(name = "QUEUE", jsonPath = ".spec.queue")
@AdditionalPrinterColumn(
    name = "AGE",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class Dispatch extends CustomResource<Dispatch.Spec, Void> implements Namespaced {
  /** Keeps it, and so the charge to its queue, until its copies have gone. */
  public static final String FINALIZER = "merapi.io/copies";

  @Override
  protected Spec initSpec() {
    return new Spec("", "", 0, List.of());
  }

  /** All that the hub must remember of a workload. */
  @Model
  public record Spec(
      @JsonPropertyDescription("The UID of the Job or HyperJob.") @Required String workloadUid,
      @JsonPropertyDescription("The queue that is charged.") @Required String queue,
      @JsonPropertyDescription("How often parts have been sent.") @Int32 int attempts,
      List<Part> parts) {
    public Spec {
      parts = Absent.asEmpty(parts);
    }

    public Spec with(List<Part> newParts) {
      return new Spec(workloadUid, queue, attempts, newParts);
    }
  }
}
