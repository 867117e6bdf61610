package io.merapi.numa.report;

import io.merapi.api.numa.IdSet;
import io.merapi.api.numa.NumaDetails.DeviceGroup;
import io.merapi.api.schema.Absent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The devices that have NUMA nodes, as far as an annotation has room for them. */
record DeviceTable(Map<String, List<DeviceGroup>> listed, List<String> omitted) {
  // An object's annotations may have 256 KiB in all, and a device that is held is named twice.
  private static final int ROOM_FOR_IDS = 64 << 10;

  static DeviceTable of(Supply supply, List<Tenant> tenants) {
    Map<String, Map<String, IdSet>> all = new TreeMap<>();
    supply.lostDevices().forEach((resource, places) -> Supply.of(all, resource).putAll(places));
    for (Tenant tenant : tenants) {
      tenant
          .devices()
          .forEach((resource, places) ->
              places.forEach((id, numa) -> Supply.of(all, resource).put(id, Tenant.ids(numa))));
    }
    supply.devices().forEach((resource, places) -> Supply.of(all, resource).putAll(places));
    all.values().removeIf(places -> places.values().stream().allMatch(IdSet::isEmpty));

    Map<String, List<DeviceGroup>> listed = new TreeMap<>();
    Set<String> omitted = new TreeSet<>(supply.omittedResources());
    long room = ROOM_FOR_IDS;
    for (var resource :
        all.entrySet().stream()
            .sorted(Comparator.comparingLong(each -> size(each.getValue())))
            .toList()) {
      room -= size(resource.getValue());
      if (room < 0 || omitted.contains(resource.getKey())) {
        omitted.add(resource.getKey());
      } else {
        listed.put(
            resource.getKey(),
            groups(
                resource.getValue(),
                Absent.asEmpty(supply.devices().get(resource.getKey())).keySet()));
      }
    }
    return new DeviceTable(listed, List.copyOf(omitted));
  }

  private static long size(Map<String, IdSet> places) {
    return places.keySet().stream().mapToLong(id -> id.length() + "\"\",".length()).sum();
  }

  private static List<DeviceGroup> groups(Map<String, IdSet> places, Set<String> healthy) {
    Map<IdSet, List<String>> byPlace = new TreeMap<>(Comparator.comparing(IdSet::toString));
    places.forEach((id, numa) -> byPlace.computeIfAbsent(numa, _ -> new ArrayList<>()).add(id));
    return byPlace.entrySet().stream()
        .map(group ->
            new DeviceGroup(
                group.getKey(),
                group.getValue().stream().filter(healthy::contains).toList(),
                group.getValue().stream().filter(id -> !healthy.contains(id)).toList()))
        .toList();
  }
}
