package io.merapi.engine.spec;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The devices that claims can have on one node.
 *
 * @param devices in the order in which kube-scheduler tries them
 * @param counters what their pools have of each shared counter, by names that no two pools share
 * @param remote the ids of those that other nodes may reach too
 * @param pinned what is allocated of them to claims that no pod's end would free
 */
public record NodeDevices(
    List<DeviceSpec> devices,
    Map<String, Long> counters,
    Set<String> remote,
    List<DeviceHolding> pinned) {
  public static final NodeDevices NONE = new NodeDevices(List.of(), Map.of(), Set.of(), List.of());
}
