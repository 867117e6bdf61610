package io.merapi.engine.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the smaller gangs that a {@link SubGroupRule} makes. */
public record SubGroup(
    String rule, List<String> values, int size, @Nullable TopologyWish topology) {
  /** As messages name it. */
  public String title() {
    return "subgroup " + rule + (values.isEmpty() ? "" : "/" + String.join(",", values));
  }

  /** Equal for the subgroups of one rule. */
  public SubGroup kind() {
    return new SubGroup(rule, List.of(), size, topology);
  }
}
