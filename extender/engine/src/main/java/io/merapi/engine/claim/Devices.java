package io.merapi.engine.claim;

import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceRule;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeDevices;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The devices that one node reaches. */
public final class Devices {
  /** Each pod may have a rule of its own, and their answers must not pile up. */
  private static final int MOST_RULES = 256;

  private static final DeviceLedger IDLE = new DeviceLedger();

  private final DeviceLedger ledger;
  private NodeDevices spec = NodeDevices.NONE;
  private Map<String, DeviceSpec> byId = Map.of();
  private final Map<DeviceRule, List<DeviceSpec>> allowed = new HashMap<>();

  public Devices(DeviceLedger ledger) {
    this.ledger = ledger;
  }

  public void describe(NodeDevices next) {
    if (spec.equals(next)) {
      return;
    }
    ledger.list(spec, -1);
    ledger.list(next, 1);
    spec = next;
    byId = new HashMap<>();
    next.devices().forEach(device -> byId.put(device.id(), device));
    allowed.clear();
  }

  public boolean isEmpty() {
    return byId.isEmpty();
  }

  public void count(ClaimWish wish, List<Allocation> allocations, int sign) {
    ledger.count(wish, allocations, sign);
  }

  /** What kube-scheduler would allocate now, or null if it would find no way. */
  public @Nullable List<Allocation> forecast(ClaimWish wish) {
    return new ClaimSearch(this, new Draft(ledger, spec), wish).run();
  }

  public boolean fit(ClaimWish wish) {
    return wish.isEmpty() || forecast(wish) != null;
  }

  public boolean fitWhenIdle(ClaimWish wish) {
    return wish.isEmpty() || new ClaimSearch(this, new Draft(IDLE, spec), wish).run() != null;
  }

  /** How many such pods would be served one after another, up to the given number. */
  public int roomFor(ClaimWish wish, int most) {
    if (wish.isEmpty()) {
      return most;
    }
    List<List<Allocation>> served = new ArrayList<>();
    while (served.size() < most) {
      List<Allocation> next = forecast(wish);
      if (next == null) {
        break;
      }
      ledger.count(wish, next, 1);
      served.add(next);
    }
    served.forEach(allocations -> ledger.count(wish, allocations, -1));
    return served.size();
  }

  /** Why the claims do not fit, as words that can follow "3 nodes with". */
  public String objection(ClaimWish wish) {
    return ClaimObjections.describe(this, new Draft(ledger, spec), wish);
  }

  public boolean reach(List<DeviceHolding> holdings) {
    return holdings.stream().allMatch(holding -> byId.containsKey(holding.device()));
  }

  /**
   * Whether allocations that are counted here can stand. Their devices must still be offered, and a
   * forecast yields to whatever else has taken them.
   */
  public boolean bear(List<Allocation> allocations) {
    return allocations.stream()
        .allMatch(allocation ->
            reach(allocation.holdings())
                && (!allocation.isForecast()
                    || allocation.holdings().stream().allMatch(this::isWithinLimits)));
  }

  /** Whether the claims could have a device here that pods on other nodes can take. */
  public boolean offerRemoteOnesTo(ClaimWish wish) {
    return !spec.remote().isEmpty()
        && wish.asks()
            .flatMap(ask -> allowedBy(ask.rule()).stream())
            .anyMatch(device -> spec.remote().contains(device.id()));
  }

  /** Whether some device here would cost the claims more than the least. */
  public boolean mayChargeMore(ClaimWish wish) {
    return wish.asks()
        .filter(ClaimWish.Ask::takes)
        .anyMatch(ask ->
            suitedTo(ask).stream()
                .anyMatch(device ->
                    device.shareable() && !ask.rule().chargeFor(device).equals(ask.charge())));
  }

  List<DeviceSpec> all() {
    return spec.devices();
  }

  Precedents precedents() {
    return ledger.precedents();
  }

  /** Those that would do if they were free, in kube-scheduler's order. */
  List<DeviceSpec> suitedTo(ClaimWish.Ask ask) {
    List<DeviceSpec> devices = allowedBy(ask.rule());
    return ask.capacity().isEmpty()
        ? devices
        : devices.stream().filter(device -> Portions.couldServe(device, ask)).toList();
  }

  List<DeviceSpec> allowedBy(DeviceRule rule) {
    if (spec.devices().isEmpty()) {
      return List.of();
    }
    if (allowed.size() > MOST_RULES) {
      allowed.clear();
    }
    return allowed.computeIfAbsent(
        rule, _ -> spec.devices().stream().filter(rule::allows).toList());
  }

  private boolean isWithinLimits(DeviceHolding holding) {
    DeviceSpec device = Objects.requireNonNull(byId.get(holding.device()));
    return ledger.useOf(device.id()).isWithin(device)
        && device.counters().keySet().stream()
            .allMatch(name -> ledger.spentOf(name) <= spec.counters().getOrDefault(name, 0L));
  }
}
