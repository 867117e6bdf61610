package io.merapi.api.scheduling;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.merapi.api.schema.Model;
import io.merapi.api.schema.OpenEnum;
import org.jspecify.annotations.Nullable;

/** Keeps pods within one HyperNode. */
@Model
public record NetworkTopology(
    @JsonPropertyDescription("Whether the tier limit is a rule (hard) or a wish (soft).")
        @OpenEnum
        @Default("hard")
        Mode mode,
    @JsonPropertyDescription("The pods share a HyperNode of this tier or a lower one.") @Min(0)
        @Nullable Long highestTierAllowed,
    @JsonPropertyDescription("The same limit, given as a HyperNode's tierName.") @Size(max = 253)
        @Nullable String highestTierName) {

  public NetworkTopology {
    mode = requireNonNullElse(mode, Mode.HARD);
  }

  /** Whether a gang waits for a domain within the limit. */
  public enum Mode {
    @JsonProperty("hard")
    HARD,
    @JsonProperty("soft")
    SOFT
  }
}
