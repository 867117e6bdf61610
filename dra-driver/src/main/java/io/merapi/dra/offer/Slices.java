package io.merapi.dra.offer;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.resource.v1.CounterSet;
import io.fabric8.kubernetes.api.model.resource.v1.Device;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceCapacity;
import io.fabric8.kubernetes.api.model.resource.v1.ResourceSliceSpec;
import io.merapi.dra.device.DraNames;
import io.merapi.dra.device.Use;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Packs an offer into as few slices as the API's limits allow. A card is never split. */
final class Slices {
  private static final int MOST_DEVICES = 128;
  private static final int MOST_DEVICES_OF_A_CLAIM = 32;
  // In 1.34:
  private static final int MOST_COUNTERS = 32;
  private static final int MOST_CONSUMED_COUNTERS = 1024;
  // From 1.35:
  private static final int MOST_DEVICES_THAT_CONSUME = 64;
  private static final int MOST_COUNTER_SETS = 8;

  private final Features features;
  private final int spacers;
  private final List<ResourceSliceSpec> slices = new ArrayList<>();

  private Slices(Offer offer) {
    features = offer.features();
    // Among whole cards of one size, it does no harm to check one in place of another.
    boolean alike =
        offer.cards().stream().allMatch(card -> card.use() == Use.WHOLE)
            && offer.cards().stream().map(card -> card.gpu().memoryMib()).distinct().count() <= 1;
    spacers = features.needsSpacers() && !alike ? MOST_DEVICES_OF_A_CLAIM : 0;
  }

  /** The devices and counters of each slice, and nothing else. */
  static List<ResourceSliceSpec> of(Offer offer) {
    Slices packing = new Slices(offer);
    packing.pack(
        offer.cards().stream()
            .map(card -> Devices.of(card, offer.sharesPerCard()))
            .filter(card -> !card.devices().isEmpty())
            .toList());
    return packing.slices;
  }

  private void pack(List<Devices> cards) {
    for (int first = 0, end; first < cards.size(); first = end) {
      end = first + 1;
      while (end < cards.size() && fit(cards.subList(first, end + 1))) {
        end++;
      }
      addDevices(cards.subList(first, end));
    }
    if (features.separatesCounters()) {
      counterSets(cards)
          .gather(Gatherers.windowFixed(MOST_COUNTER_SETS))
          .forEach(some -> add(List.of(), some));
    }
  }

  private boolean fit(List<Devices> cards) {
    long devices = spacers + devices(cards).count();
    int consumed =
        devices(cards)
            .flatMap(device -> device.getConsumesCounters().stream())
            .mapToInt(consumption -> consumption.getCounters().size())
            .sum();
    if (features.separatesCounters()) {
      return devices <= (consumed > 0 ? MOST_DEVICES_THAT_CONSUME : MOST_DEVICES);
    }
    return devices <= MOST_DEVICES
        && consumed <= MOST_CONSUMED_COUNTERS
        && counterSets(cards).mapToInt(set -> set.getCounters().size()).sum() <= MOST_COUNTERS;
  }

  /** The smallest come first, because kube-scheduler takes the first that is large enough. */
  private void addDevices(List<Devices> cards) {
    List<Device> devices =
        devices(cards)
            .sorted(
                Comparator.comparing(
                    (Device device) -> device.getCapacity().get(DraNames.MEMORY),
                    Comparator.comparing(DeviceCapacity::getValue)))
            .toList();
    add(
        Stream.concat(spacersFor(devices), devices.stream()).toList(),
        features.separatesCounters() ? List.of() : counterSets(cards).toList());
  }

  /**
   * With consumable capacity on, kube-scheduler 1.34 checks the nth device of a request against the
   * nth of the slice, whichever it has picked. So a full card at the head of a slice closes all the
   * others, and a request longer than the slice crashes the scheduler. Spacers fill those places:
   * no class selects them, and they have room for whatever a real device has room for.
   */
  private Stream<Device> spacersFor(List<Device> devices) {
    Map<String, Quantity> largest = new TreeMap<>();
    devices.stream()
        .flatMap(device -> device.getCapacity().entrySet().stream())
        .forEach(capacity ->
            largest.merge(
                capacity.getKey(),
                capacity.getValue().getValue(),
                BinaryOperator.maxBy(Comparator.naturalOrder())));
    Map<String, DeviceCapacity> room = new TreeMap<>();
    largest.forEach((name, amount) -> room.put(name, Devices.fixed(amount)));
    String prefix = "spacer-" + slices.size() + "-";
    return IntStream.range(0, spacers)
        .mapToObj(number -> {
          Device spacer = new Device();
          spacer.setName(prefix + number);
          spacer.setAttributes(Map.of(Attributes.nvidia("type"), Attributes.text("spacer")));
          spacer.setCapacity(room);
          return spacer;
        });
  }

  private void add(List<Device> devices, List<CounterSet> counterSets) {
    ResourceSliceSpec slice = new ResourceSliceSpec();
    slice.setDevices(devices);
    slice.setSharedCounters(counterSets);
    slices.add(slice);
  }

  private static Stream<Device> devices(List<Devices> cards) {
    return cards.stream().flatMap(card -> card.devices().stream());
  }

  private static Stream<CounterSet> counterSets(List<Devices> cards) {
    return cards.stream().flatMap(card -> card.counterSets().stream());
  }
}
