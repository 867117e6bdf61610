package io.merapi.translate.configuration;

import java.util.Set;

/** Knows which settings of Volcano's on-off options ask for what holds here anyway. */
final class Switches {
  private static final Set<String> ALWAYS_ON =
      Set.of(
          "enableBestNode",
          "enableJobEnqueued",
          "enableJobOrder",
          "enableJobPipelined",
          "enableJobReady",
          "enableJobStarving",
          "enableNodeOrder",
          "enablePredicate",
          "enableQueueOrder",
          "enableReservedNodes",
          "enableTargetJob",
          "enableTaskOrder",
          "enabledAllocatable",
          "enabledClusterOrder",
          "enabledHyperNodeGradient",
          "enabledHyperNodeOrder",
          "enabledOverused",
          "enabledSubJobOrder",
          "enabledSubJobPipelined",
          "enabledSubJobReady");

  /** They matter only to the actions that evict, and each of those has its own warning. */
  private static final Set<String> ABOUT_EVICTION =
      Set.of("enablePreemptable", "enablePreemptive", "enableReclaimable", "enabledVictim");

  /** Arguments of the predicates plugin. The engine or kube-scheduler always makes these checks. */
  private static final Set<String> PREDICATES =
      Set.of(
          "predicate.DynamicResourceAllocationEnable",
          "predicate.NodeAffinityEnable",
          "predicate.NodePortsEnable",
          "predicate.NodeVolumeLimitsEnable",
          "predicate.PodAffinityEnable",
          "predicate.PodTopologySpreadEnable",
          "predicate.TaintTolerationEnable",
          "predicate.VolumeBindingEnable",
          "predicate.VolumeZoneEnable");

  private Switches() {}

  static boolean holdsAnyway(String name, Field setting) {
    if (name.equals("enableHierarchy")) {
      return !setting.flag();
    }
    boolean isAboutEviction = ABOUT_EVICTION.contains(name);
    return (isAboutEviction || ALWAYS_ON.contains(name)) && (setting.flag() || isAboutEviction);
  }

  static boolean turnsOnPredicate(String argument, Field setting) {
    return PREDICATES.contains(argument) && setting.flag();
  }
}
