package io.merapi.engine.claim;

import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceHolding;
import java.util.List;

/** Says why a pod's claims get no devices on a node, in words that like nodes share. */
final class ClaimObjections {
  private ClaimObjections() {}

  static String describe(Devices devices, Draft draft, ClaimWish wish) {
    for (ClaimWish.Claim claim : wish.claims()) {
      List<DeviceHolding> settled = draft.holdingsOf(claim);
      if (settled != null) {
        if (!devices.reach(settled)) {
          return "no access to the devices of claim %s, which other pods use"
              .formatted(claim.name());
        }
        continue;
      }
      for (ClaimWish.Request request : claim.requests()) {
        List<ClaimWish.Ask> asks = request.alternatives();
        if (asks.stream().noneMatch(ask -> ClaimSearch.hasEnough(devices, draft, ask))) {
          return "%s for request %s of claim %s%s"
              .formatted(
                  describe(devices, asks.getFirst()),
                  asks.getFirst().name(),
                  claim.name(),
                  asks.size() > 1 ? ", and too few for its alternatives" : "");
        }
      }
    }
    return "no free devices that meet all its requests and their constraints together";
  }

  private static String describe(Devices devices, ClaimWish.Ask ask) {
    int count = ClaimSearch.countOf(devices, ask);
    String few = count == 1 ? "no %sdevice" : "fewer than " + count + " %sdevices";
    String kind = " of class " + ask.deviceClass();
    if (devices.allowedBy(ask.rule()).size() < count) {
      return few.formatted("") + kind + " that the selectors and tolerations allow";
    }
    return devices.suitedTo(ask).size() < count
        ? few.formatted("") + kind + " with enough capacity"
        : few.formatted("free ") + kind;
  }
}
