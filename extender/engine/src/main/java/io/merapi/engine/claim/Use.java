package io.merapi.engine.claim;

import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import java.util.HashMap;
import java.util.Map;

/**
 * What is allocated of one device.
 *
 * @param owners the claims that hold it alone
 */
record Use(int owners, int sharers, Map<String, Long> portions) {
  static final Use NONE = new Use(0, 0, Map.of());

  boolean isIdle() {
    return owners + sharers == 0;
  }

  /** With one more holding, or with a negative sign one fewer. */
  Use plus(DeviceHolding holding, int sign) {
    Map<String, Long> taken = holding.portions();
    if (taken == null) {
      return new Use(owners + sign, sharers, portions);
    }
    Map<String, Long> sums = new HashMap<>(portions);
    taken.forEach((name, amount) -> sums.merge(name, sign * amount, Long::sum));
    return new Use(owners, sharers + sign, sums);
  }

  boolean isWithin(DeviceSpec device) {
    if (owners > 0) {
      return owners + sharers == 1;
    }
    return device.capacity().entrySet().stream()
        .allMatch(each -> portions.getOrDefault(each.getKey(), 0L) <= each.getValue().total());
  }
}
