package io.merapi.dra.offer;

import static io.merapi.dra.offer.Attributes.nvidia;
import static io.merapi.dra.offer.Attributes.text;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.resource.v1.CapacityRequestPolicy;
import io.fabric8.kubernetes.api.model.resource.v1.CapacityRequestPolicyRange;
import io.fabric8.kubernetes.api.model.resource.v1.Counter;
import io.fabric8.kubernetes.api.model.resource.v1.CounterSet;
import io.fabric8.kubernetes.api.model.resource.v1.Device;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceCapacity;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceCounterConsumption;
import io.merapi.dra.device.DeviceName;
import io.merapi.dra.device.DraNames;
import io.merapi.nvml.MigProfile;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * One card as a slice lists it.
 *
 * @param counterSets the one by which its instances exclude each other, or none
 */
record Devices(List<Device> devices, List<CounterSet> counterSets) {
  private static final Counter ONE = new Counter(count(1));

  static Devices of(Offer.Card card, int sharesPerCard) {
    return new Devices(
        switch (card.use()) {
          case WHOLE -> List.of(entire(card, DeviceName.whole(card.gpu().uuid())));
          case SHARED -> List.of(share(card, sharesPerCard));
          case PARTITIONED -> card.places().stream().map(place -> instance(card, place)).toList();
        },
        card.layout().stream()
            .map(layout ->
                new CounterSet(
                    counters(IntStream.range(0, layout.memorySlices()), layout.computeSlices()),
                    counterSet(card)))
            .toList());
  }

  private static Device entire(Offer.Card card, DeviceName name) {
    Device device = device(card, name, card.gpu().memoryMib());
    device.getAttributes().put(nvidia("uuid"), text(name.card()));
    return device;
  }

  /** As with {@code vgpu-*}, no memory named means all of it, and no cores mean no throttle. */
  private static Device share(Offer.Card card, int shares) {
    Device device = entire(card, DeviceName.share(card.gpu().uuid()));
    Quantity memory = mebibytes(card.gpu().memoryMib());
    device.setAllowMultipleAllocations(true);
    Map<String, DeviceCapacity> capacity = device.getCapacity();
    capacity.put(
        DraNames.MEMORY, new DeviceCapacity(range(memory, mebibytes(1), mebibytes(1)), memory));
    capacity.put(
        DraNames.CORES, new DeviceCapacity(range(count(0), count(0), count(1)), count(100)));
    capacity.put(DraNames.SHARES, new DeviceCapacity(always(count(1)), count(shares)));
    // It is there for selectors alone, so nobody consumes it.
    capacity.put(nvidia(DraNames.MEMORY), new DeviceCapacity(always(count(0)), memory));
    return device;
  }

  private static Device instance(Offer.Card card, Offer.Place place) {
    MigProfile profile = place.profile();
    DeviceName name = DeviceName.instance(card.gpu().uuid(), profile.name(), place.start());
    Device device = device(card, name, profile.memoryMib());
    device.getAttributes().put(nvidia("parentUUID"), text(name.card()));
    device.getAttributes().put(nvidia("profile"), text(profile.name()));
    Map.of(
            "multiprocessors", profile.multiprocessors(),
            "copyEngines", profile.engines().copy(),
            "decoders", profile.engines().decoders(),
            "encoders", profile.engines().encoders(),
            "jpegEngines", profile.engines().jpeg(),
            "ofaEngines", profile.engines().opticalFlow())
        .forEach((what, amount) -> device.getCapacity().put(nvidia(what), fixed(count(amount))));
    if (card.layout().isPresent()) {
      DeviceCounterConsumption consumption = new DeviceCounterConsumption();
      consumption.setCounterSet(counterSet(card));
      consumption.setCounters(counters(place.memorySlices(), profile.computeSlices()));
      device.setConsumesCounters(List.of(consumption));
    }
    return device;
  }

  private static Device device(Offer.Card card, DeviceName name, int memoryMib) {
    Device device = new Device();
    device.setName(name.toString());
    device.setAttributes(new TreeMap<>(card.attributes()));
    device.getAttributes().put(nvidia("type"), text(name.use().type()));
    DeviceCapacity memory = fixed(mebibytes(memoryMib));
    device.setCapacity(
        new TreeMap<>(Map.of(DraNames.MEMORY, memory, nvidia(DraNames.MEMORY), memory)));
    return device;
  }

  private static String counterSet(Offer.Card card) {
    return DeviceName.whole(card.gpu().uuid()).toString();
  }

  private static Map<String, Counter> counters(IntStream memorySlices, int computeSlices) {
    Map<String, Counter> counters = new TreeMap<>();
    memorySlices.forEach(slice -> counters.put("memory-slice-" + slice, ONE));
    counters.put("compute-slices", new Counter(count(computeSlices)));
    return counters;
  }

  static DeviceCapacity fixed(Quantity amount) {
    return new DeviceCapacity(null, amount);
  }

  private static CapacityRequestPolicy range(Quantity usual, Quantity least, Quantity step) {
    return new CapacityRequestPolicy(
        usual, new CapacityRequestPolicyRange(null, least, step), List.of());
  }

  private static CapacityRequestPolicy always(Quantity amount) {
    return new CapacityRequestPolicy(amount, null, List.of(amount));
  }

  private static Quantity mebibytes(int amount) {
    return new Quantity(Integer.toString(amount), "Mi");
  }

  private static Quantity count(int amount) {
    return new Quantity(Integer.toString(amount), "");
  }
}
