package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;

/**
 * A queue's dealings with node groups, which are the values of {@link #LABEL}.
 *
 * @param forbidden its required anti-affinity
 * @param avoided its preferred anti-affinity
 * @param limits the most that its pods may hold in each group
 */
public record NodeGroups(
    List<String> required,
    List<String> preferred,
    List<String> forbidden,
    List<String> avoided,
    Map<String, Resources> limits) {
  public static final String LABEL = "volcano.sh/nodegroup-name";
  public static final NodeGroups NONE =
      new NodeGroups(List.of(), List.of(), List.of(), List.of(), Map.of());

  public boolean hasAffinity() {
    return !(required.isEmpty() && preferred.isEmpty() && forbidden.isEmpty() && avoided.isEmpty());
  }
}
