package io.merapi.translate.claim;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.resource.v1.CapacityRequestPolicy;
import io.fabric8.kubernetes.api.model.resource.v1.CapacityRequestPolicyRange;
import io.merapi.api.Quantities;
import io.merapi.api.schema.Absent;
import io.merapi.engine.spec.DeviceCapacity;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.Resources;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the capacities of devices. All amounts of them are in thousandths. */
final class Capacities {
  static final long ONE = 1000;

  /** More claims than any node can run. */
  private static final long COUNTLESS = 4096;

  private Capacities() {}

  static long amountOf(Quantity quantity) {
    return Quantities.amount(Resources.CPU, quantity);
  }

  static Map<String, Long> amountsOf(@Nullable Map<String, Quantity> quantities) {
    Map<String, Long> amounts = new TreeMap<>();
    Absent.asEmpty(quantities).forEach((name, quantity) -> amounts.put(name, amountOf(quantity)));
    return amounts;
  }

  static DeviceCapacity of(Quantity value, @Nullable CapacityRequestPolicy policy) {
    DeviceCapacity plain = DeviceCapacity.of(amountOf(value));
    if (policy == null) {
      return plain;
    }
    CapacityRequestPolicyRange range =
        Objects.requireNonNullElseGet(policy.getValidRange(), CapacityRequestPolicyRange::new);
    return new DeviceCapacity(
        plain.total(),
        amountOr(policy.getDefault(), plain.usual()),
        Absent.asEmpty(policy.getValidValues()).stream()
            .map(Capacities::amountOf)
            .sorted()
            .toList(),
        amountOr(range.getMin(), plain.least()),
        amountOr(range.getMax(), plain.most()),
        Math.max(1, amountOr(range.getStep(), plain.step())));
  }

  /** What a shareable device gives to a request, of each of its capacities. */
  static Map<String, Long> portionsOf(DeviceSpec device, Map<String, Long> requested) {
    Map<String, Long> portions = new TreeMap<>();
    device
        .capacity()
        .forEach((name, capacity) -> {
          Long amount = requested.get(name);
          portions.put(
              name,
              amount == null
                  ? capacity.usual()
                  : Math.min(capacity.portionFor(amount), capacity.total()));
        });
    return portions;
  }

  /** The most claims that could have the device at once. */
  static long mostHoldersOf(DeviceSpec device) {
    if (!device.shareable()) {
      return 1;
    }
    long most = COUNTLESS;
    for (DeviceCapacity capacity : device.capacity().values()) {
      long smallest = Math.min(capacity.usual(), capacity.portionFor(0));
      if (smallest > 0) {
        most = Math.min(most, capacity.total() / smallest);
      }
    }
    return most;
  }

  private static long amountOr(@Nullable Quantity quantity, long fallback) {
    return quantity == null ? fallback : amountOf(quantity);
  }
}
