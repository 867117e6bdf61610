package io.merapi.translate.configuration;

import java.util.List;

/** Reads the plugins whose work is always done, as leaving it out would break a promise. */
final class BuiltInPlugins {
  static final List<String> PROTECTIONS = List.of("conformance", "cdp", "pdb");

  /** The engine or kube-scheduler always makes these checks. */
  private static final List<String> PREDICATES =
      List.of(
          "predicate.DynamicResourceAllocationEnable",
          "predicate.NodeAffinityEnable",
          "predicate.NodePortsEnable",
          "predicate.NodeVolumeLimitsEnable",
          "predicate.PodAffinityEnable",
          "predicate.PodTopologySpreadEnable",
          "predicate.TaintTolerationEnable",
          "predicate.VolumeBindingEnable",
          "predicate.VolumeZoneEnable");

  private BuiltInPlugins() {}

  static void read(Reading reading) {
    if (reading.takePlugin("gang").isEmpty()) {
      reading.warn("plugin gang is left out, but gangs always start whole");
    }
    PROTECTIONS.forEach(reading::takePlugin);
    readPredicates(reading);
  }

  static void readPredicates(Reading reading) {

    reading
        .takePlugin("predicates")
        .ifPresent(plugin -> PREDICATES.forEach(key -> plugin.arguments().takeIfSetTo(key, true)));
  }
}
