package io.merapi.api.batch;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.merapi.api.schema.Embedded;
import io.merapi.api.schema.Model;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A claim that exists, or one to create. Once it is created, the volume has both fields. */
@Model
public record JobVolume(
    @Required @Size(min = 1) @Pattern("^[^:]+$") String mountPath,
    @Size(max = 253) @Nullable String volumeClaimName,
    @JsonPropertyDescription("A PersistentVolumeClaimSpec.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable ObjectNode volumeClaim) {
  /** A fresh copy. Throws {@link Embedded.Unreadable}. */
  public PersistentVolumeClaimSpec claimSpec() {
    return Embedded.read(volumeClaim, PersistentVolumeClaimSpec.class);
  }
}
