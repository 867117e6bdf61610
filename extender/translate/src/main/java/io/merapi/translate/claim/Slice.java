package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.resource.v1.Counter;
import io.fabric8.kubernetes.api.model.resource.v1.CounterSet;
import io.fabric8.kubernetes.api.model.resource.v1.Device;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceAttribute;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceCounterConsumption;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSlice;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceSpec;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.DeviceCapacity;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.translate.selector.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A ResourceSlice.
 *
 * @param pool as {@code DRIVER/POOL}
 * @param poolSize how many slices the pool has in this generation
 * @param counters those that it defines, by names that no two pools share
 */
record Slice(
    String pool, long generation, long poolSize, List<Offer> offers, Map<String, Long> counters) {
  static String idOf(String driver, String pool, String device) {
    return driver + "/" + pool + "/" + device;
  }

  static String poolOf(String deviceId) {
    return deviceId.substring(0, deviceId.lastIndexOf('/'));
  }

  static String poolOf(ResourceSlice slice) {
    return slice.getSpec().getDriver() + "/" + slice.getSpec().getPool().getName();
  }

  static Slice of(ResourceSlice slice) {
    ResourceSliceSpec spec = slice.getSpec();
    Map<String, Long> counters = new HashMap<>();
    for (CounterSet set : Absent.asEmpty(spec.getSharedCounters())) {
      addCounters(slice, set.getName(), set.getCounters(), counters);
    }
    return new Slice(
        poolOf(slice),
        Objects.requireNonNullElse(spec.getPool().getGeneration(), 0L),
        Objects.requireNonNullElse(spec.getPool().getResourceSliceCount(), 1L),
        offersOf(slice),
        counters);
  }

  private static List<Offer> offersOf(ResourceSlice slice) {
    ResourceSliceSpec spec = slice.getSpec();
    List<Device> devices = Absent.asEmpty(spec.getDevices());
    boolean needsAttaching =
        devices.stream()
            .anyMatch(device -> !Absent.asEmpty(device.getBindingConditions()).isEmpty());
    IntFunction<Offer.Place> place =
        index ->
            new Offer.Place(needsAttaching, poolOf(slice), slice.getMetadata().getName(), index);
    List<DeviceSpec> read = devices.stream().map(device -> read(device, slice)).toList();
    if (Boolean.TRUE.equals(spec.getPerDeviceNodeSelection())) {
      return IntStream.range(0, devices.size())
          .mapToObj(index ->
              new Offer(
                  place.apply(index),
                  devices.get(index).getNodeName(),
                  devices.get(index).getNodeSelector(),
                  List.of(read.get(index))))
          .toList();
    }
    boolean saysWhere =
        spec.getNodeName() != null
            || spec.getNodeSelector() != null
            || Boolean.TRUE.equals(spec.getAllNodes());
    return saysWhere && !read.isEmpty()
        ? List.of(new Offer(place.apply(0), spec.getNodeName(), spec.getNodeSelector(), read))
        : List.of();
  }

  private static DeviceSpec read(Device device, ResourceSlice slice) {
    String driver = slice.getSpec().getDriver();
    Map<String, Object> attributes = new HashMap<>();
    Absent.asEmpty(device.getAttributes())
        .forEach((name, attribute) ->
            attributes.put(
                (name.contains("/") ? name : driver + "/" + name).intern(), valueOf(attribute)));
    Map<String, DeviceCapacity> capacity = new HashMap<>();
    Absent.asEmpty(device.getCapacity())
        .forEach((name, each) ->
            capacity.put(name, Capacities.of(each.getValue(), each.getRequestPolicy())));
    Map<String, Long> counters = new HashMap<>();
    for (DeviceCounterConsumption use : Absent.asEmpty(device.getConsumesCounters())) {
      addCounters(slice, use.getCounterSet(), use.getCounters(), counters);
    }
    return new DeviceSpec(
        idOf(driver, slice.getSpec().getPool().getName(), device.getName()),
        driver,
        Map.copyOf(attributes),
        Map.copyOf(capacity),
        Boolean.TRUE.equals(device.getAllowMultipleAllocations()),
        Map.copyOf(counters),
        Absent.asEmpty(device.getTaints()).stream()
            .filter(taint -> List.of("NoSchedule", "NoExecute").contains(taint.getEffect()))
            .map(taint ->
                new NodeSpec.Taint(
                    taint.getKey(),
                    Objects.requireNonNullElse(taint.getValue(), ""),
                    taint.getEffect()))
            .toList());
  }

  private static Object valueOf(DeviceAttribute attribute) {
    return Stream.<@Nullable Object>of(
            attribute.getString(),
            attribute.getInt(),
            attribute.getBool(),
            attribute.getVersion() == null ? null : Version.parse(attribute.getVersion()))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(() -> listOf(attribute));
  }

  /** At most one of the lists is set. */
  private static List<Object> listOf(DeviceAttribute attribute) {
    List<Object> values = new ArrayList<>(Absent.asEmpty(attribute.getStrings()));
    values.addAll(Absent.asEmpty(attribute.getInts()));
    values.addAll(Absent.asEmpty(attribute.getBools()));
    Absent.asEmpty(attribute.getVersions()).forEach(version -> values.add(Version.parse(version)));
    return List.copyOf(values);
  }

  /**
   * In Kubernetes 1.34 a set of counters belongs to the slice whose devices use it. Later ones keep
   * sets in slices without devices, for the whole pool.
   */
  private static void addCounters(
      ResourceSlice slice,
      String set,
      @Nullable Map<String, Counter> counters,
      Map<String, Long> amounts) {
    boolean isLocal =
        !Absent.asEmpty(slice.getSpec().getDevices()).isEmpty()
            && Absent.asEmpty(slice.getSpec().getSharedCounters()).stream()
                .anyMatch(each -> set.equals(each.getName()));
    String owner = isLocal ? slice.getMetadata().getName() : poolOf(slice);
    Absent.asEmpty(counters)
        .forEach((name, counter) ->
            amounts.put(
                String.join("/", owner, set, name).intern(),
                Capacities.amountOf(counter.getValue())));
  }
}
