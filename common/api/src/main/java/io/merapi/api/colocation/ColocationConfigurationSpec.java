package io.merapi.api.colocation;

import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.merapi.api.schema.Model;
import org.jspecify.annotations.Nullable;

/**
 * Which pods, and what they get.
 *
 * @param selector with none, no pod is chosen
 */
@Model
public record ColocationConfigurationSpec(
    @Nullable LabelSelector selector, @Nullable MemoryQos memoryQos) {
  /**
   * Percentages for each container.
   *
   * @param highRatio of its limit, above which it is slowed down
   * @param lowRatio of its request, which is reclaimed last
   * @param minRatio of its request, which is never reclaimed
   */
  @Model
  public record MemoryQos(
      @Default("100") @Min(0) @Max(100) @Nullable Integer highRatio,
      @Default("0") @Min(0) @Max(100) @Nullable Integer lowRatio,
      @Default("0") @Min(0) @Max(100) @Nullable Integer minRatio) {}
}
