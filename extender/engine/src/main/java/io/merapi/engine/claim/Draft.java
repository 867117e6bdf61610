package io.merapi.engine.claim;

import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeDevices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The devices that one search has taken so far, on top of a ledger that it does not change. */
final class Draft {
  /** One device for one ask of the claim with this index. */
  record Pick(int claim, ClaimWish.Ask ask, DeviceSpec device, DeviceHolding holding) {}

  private final DeviceLedger ledger;
  private final NodeDevices node;
  private final List<Pick> picks = new ArrayList<>();
  private final Map<String, Use> uses = new HashMap<>();
  private final Map<String, Long> counters = new HashMap<>();

  Draft(DeviceLedger ledger, NodeDevices node) {
    this.ledger = ledger;
    this.node = node;
  }

  List<Pick> picks() {
    return picks;
  }

  /** The devices of a claim that some placed pod has already, or null. */
  @Nullable List<DeviceHolding> holdingsOf(ClaimWish.Claim claim) {
    return ledger.holdingsOf(claim);
  }

  boolean hasRoom(DeviceSpec device, ClaimWish.Ask ask) {
    if (!ask.takes()) {
      return true;
    }
    Use use = useOf(device);
    return use.plus(Portions.holdingOf(device, ask), 1).isWithin(device)
        && (!use.isIdle() || hasCountersFor(device));
  }

  void add(int claim, ClaimWish.Ask ask, DeviceSpec device) {
    picks.add(new Pick(claim, ask, device, Portions.holdingOf(device, ask)));
    count(picks.getLast(), 1);
  }

  void undoTo(int size) {
    while (picks.size() > size) {
      count(picks.removeLast(), -1);
    }
  }

  private void count(Pick pick, int sign) {
    if (pick.ask.takes()) {
      Use before = useOf(pick.device);
      Use after = before.plus(pick.holding, sign);
      uses.put(pick.device.id(), after);
      if (before.isIdle() || after.isIdle()) {
        pick.device
            .counters()
            .forEach((name, each) -> counters.merge(name, sign * each, Long::sum));
      }
    }
  }

  Use useOf(DeviceSpec device) {
    return uses.getOrDefault(device.id(), ledger.useOf(device.id()));
  }

  long leftOf(String counter) {
    return node.counters().getOrDefault(counter, 0L)
        - ledger.spentOf(counter)
        - counters.getOrDefault(counter, 0L);
  }

  private boolean hasCountersFor(DeviceSpec device) {
    for (Map.Entry<String, Long> needed : device.counters().entrySet()) {
      if (needed.getValue() > leftOf(needed.getKey())) {
        return false;
      }
    }
    return true;
  }
}
