package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.resource.v1.AllocationResult;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceRequestAllocationResult;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What queues pay for devices, under Volcano's names: {@code deviceclass/CLASS} for their number,
 * and {@code CAPACITY.deviceclass/CLASS} for whole units of a capacity.
 */
public final class Charges {
  private static final String COUNT = "deviceclass/";
  private static final String CAPACITY = "." + COUNT;

  private Charges() {}

  /** A queue's amounts under the names that are charged, which leave out a capacity's domain. */
  public static Resources withPlainNames(Resources amounts) {
    Map<String, Long> plain = new HashMap<>();
    amounts
        .amounts()
        .forEach((name, amount) -> {
          int end = name.indexOf(CAPACITY);
          plain.merge(
              end < 0 ? name : withoutDomain(name.substring(0, end)) + name.substring(end),
              amount,
              Math::min);
        });
    return new Resources(plain);
  }

  static Resources of(String deviceClass, long devices, Map<String, Long> capacity) {
    Map<String, Long> charge = new HashMap<>(Map.of(COUNT + deviceClass, devices));
    capacity.forEach((name, amount) ->
        charge.merge(
            withoutDomain(name) + CAPACITY + deviceClass, amount / Capacities.ONE, Long::sum));
    charge.values().removeIf(amount -> amount <= 0);
    return new Resources(charge);
  }

  /** The most that claims of these devices could be charged under one class. */
  static Resources supplyOf(String deviceClass, List<DeviceSpec> devices) {
    Map<String, Long> totals = new HashMap<>();
    for (DeviceSpec device : devices) {
      device
          .capacity()
          .forEach((name, capacity) ->
              totals.merge(
                  name,
                  capacity.total(),
                  (sum, more) -> sum + Math.min(more, Long.MAX_VALUE - sum)));
    }
    return of(deviceClass, devices.stream().mapToLong(Capacities::mostHoldersOf).sum(), totals);
  }

  /** What a claim is charged wherever it is allocated. */
  static Resources leastFor(List<ClaimWish.Request> requests) {
    return requests.stream()
        .map(request ->
            request.alternatives().stream()
                .map(Charges::leastFor)
                .reduce(Charges::lesser)
                .orElse(Resources.NONE))
        .reduce(Resources.NONE, Resources::plus);
  }

  /** What the devices that a claim was given really cost. */
  static Resources paidFor(AllocationResult allocation, List<ClaimWish.Request> requests) {
    Map<String, ClaimWish.Ask> asks = new HashMap<>();
    requests.forEach(request -> request.alternatives().forEach(ask -> asks.put(ask.name(), ask)));
    Resources total = Resources.NONE;
    for (DeviceRequestAllocationResult result : ClaimStatuses.takenBy(allocation)) {
      ClaimWish.Ask ask = asks.get(result.getRequest());
      if (ask != null) {
        Map<String, Long> portions = ClaimStatuses.holdingOf(result).portions();
        total = total.plus(portions == null ? ask.charge() : of(ask.deviceClass(), 1, portions));
      }
    }
    return total;
  }

  private static Resources leastFor(ClaimWish.Ask ask) {
    Map<String, Long> charge = new HashMap<>(ask.charge().amounts());
    charge.replaceAll((_, amount) -> amount * Math.clamp(ask.count(), 1, ClaimSpecs.MOST_DEVICES));
    return new Resources(charge);
  }

  private static Resources lesser(Resources left, Resources right) {
    Map<String, Long> common = new HashMap<>(left.amounts());
    common.keySet().retainAll(right.amounts().keySet());
    common.replaceAll((name, amount) -> Math.min(amount, right.amounts().getOrDefault(name, 0L)));
    return new Resources(common);
  }

  private static String withoutDomain(String capacity) {
    return capacity.substring(capacity.indexOf('/') + 1);
  }
}
