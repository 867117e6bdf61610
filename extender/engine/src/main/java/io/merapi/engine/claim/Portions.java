package io.merapi.engine.claim;

import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceCapacity;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import java.util.HashMap;
import java.util.Map;

/** What a request takes of a device's capacity. */
final class Portions {
  private Portions() {}

  /** Whether the device, when idle, has what is asked for. */
  static boolean couldServe(DeviceSpec device, ClaimWish.Ask ask) {
    return ask.capacity().entrySet().stream()
        .allMatch(wanted -> {
          DeviceCapacity capacity = device.capacity().get(wanted.getKey());
          return capacity != null && capacity.portionFor(wanted.getValue()) <= capacity.total();
        });
  }

  /** Of a device that could serve it. A share takes some of every capacity, named or not. */
  static DeviceHolding holdingOf(DeviceSpec device, ClaimWish.Ask ask) {
    if (!device.shareable()) {
      return new DeviceHolding(device.id(), null);
    }
    Map<String, Long> portions = new HashMap<>();
    device
        .capacity()
        .forEach((name, capacity) -> {
          Long wanted = ask.capacity().get(name);
          portions.put(name, wanted == null ? capacity.usual() : capacity.portionFor(wanted));
        });
    return new DeviceHolding(device.id(), portions);
  }
}
