package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A PodGroup.
 *
 * @param createdAt in milliseconds
 * @param subGroups a pod belongs to the first that covers it
 * @param blueprint null unless a Job controls the group
 * @param hint what a controller knows about why members are missing, or null
 * @param fault what is wrong with the object, which then starts nothing, or null
 */
public record GroupSpec(
    GroupRef ref,
    String uid,
    long createdAt,
    String queue,
    int priority,
    int minMember,
    Map<String, Integer> minTaskMember,
    Resources minResources,
    @Nullable TopologyWish topology,
    List<SubGroupRule> subGroups,
    GroupTerms terms,
    TaskTopology tasks,
    Map<String, String> labels,
    @Nullable Blueprint blueprint,
    @Nullable String hint,
    @Nullable String fault) {
  /** The same group of no Job, with a minimum of any so many pods and no more. */
  public GroupSpec needing(int pods) {
    return new GroupSpec(
        ref,
        uid,
        createdAt,
        queue,
        priority,
        pods,
        Map.of(),
        Resources.NONE,
        topology,
        subGroups,
        terms,
        tasks,
        labels,
        null,
        null,
        fault);
  }
}
