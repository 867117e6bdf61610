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

  private static final Set<String> ABOUT_EVICTION =
      Set.of("enablePreemptable", "enablePreemptive", "enableReclaimable", "enabledVictim");

  private Switches() {}

  static void takeThoseThatHoldAnyway(Plugin plugin) {
    Settings switches = plugin.switches();
    ALWAYS_ON.forEach(name -> switches.takeIfSetTo(name, true));
    // Affinity is always inherited, so nodegroup alone cannot do without the tree.
    switches.takeIfSetTo("enableHierarchy", plugin.name().equals("nodegroup"));
    for (String name : ABOUT_EVICTION) {
      if (cannotBeOff(plugin.name(), name)) {
        switches.takeIfSetTo(name, true);
      } else if (plugin.name().equals("drf") && name.equals("enablePreemptable")) {
        // No job is evicted merely for holding more than another of its queue.
        switches.takeIfSetTo(name, false);
      } else {
        var _ = switches.takeIsOn(name);
      }
    }
  }

  /** What protects a pod always holds, and a queue always reclaims only within its share. */
  private static boolean cannotBeOff(String plugin, String name) {
    return name.equals("enablePreemptive")
        ? plugin.equals("proportion") || plugin.equals("capacity")
        : BuiltInPlugins.PROTECTIONS.contains(plugin);
  }
}
