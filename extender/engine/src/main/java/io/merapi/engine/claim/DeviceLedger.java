package io.merapi.engine.claim;

import io.merapi.engine.spec.Allocation;
import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeDevices;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What is allocated of every device. There is one for the cluster, since several nodes can reach
 * one device or counter. Holdings outlast their device's absence, as while its driver restarts.
 */
public final class DeviceLedger {
  /** A device, as last described by any of the nodes that reach it. */
  private record Listing(DeviceSpec device, List<DeviceHolding> pinned, int nodes) {}

  private final Map<String, Listing> listings = new HashMap<>();
  private final Map<String, Use> uses = new HashMap<>();
  private final Map<String, Long> counters = new HashMap<>();

  /**
   * How many placed pods have each shared claim. They hear of its allocation one by one, and so can
   * differ on its devices for a moment.
   */
  private final Map<String, SequencedMap<List<DeviceHolding>, Integer>> shared = new HashMap<>();

  private final Precedents precedents = new Precedents();

  /** Adds the allocations of a pod, or with a negative sign takes them away. */
  public void count(ClaimWish wish, List<Allocation> allocations, int sign) {
    for (int index = 0; index < Math.min(allocations.size(), wish.claims().size()); index++) {
      List<DeviceHolding> holdings = allocations.get(index).holdings();
      String key = wish.claims().get(index).sharedAs();
      if (!holdings.isEmpty() && (key == null || isFirstOrLastUser(key, holdings, sign))) {
        holdings.forEach(holding -> count(holding, sign));
      }
    }
  }

  private void count(DeviceHolding holding, int sign) {
    String id = holding.device();
    countCounters(id, -1);
    Use next = useOf(id).plus(holding, sign);
    uses.compute(id, (_, _) -> next.isIdle() ? null : next);
    countCounters(id, 1);
  }

  /** Adds a node's devices, or with a negative sign takes them away. */
  void list(NodeDevices node, int sign) {
    Map<String, List<DeviceHolding>> pinned =
        node.pinned().stream().collect(Collectors.groupingBy(DeviceHolding::device));
    for (DeviceSpec device : node.devices()) {
      Listing old = listings.get(device.id());
      int nodes = (old == null ? 0 : old.nodes) + sign;
      Listing next =
          old != null && sign < 0
              ? new Listing(old.device, old.pinned, nodes)
              : new Listing(device, pinned.getOrDefault(device.id(), List.of()), nodes);
      relist(device.id(), old, nodes == 0 ? null : next);
    }
  }

  Precedents precedents() {
    return precedents;
  }

  Use useOf(String device) {
    return uses.getOrDefault(device, Use.NONE);
  }

  long spentOf(String counter) {
    return counters.getOrDefault(counter, 0L);
  }

  /** The devices of a claim that some placed pod has, or null. */
  @Nullable List<DeviceHolding> holdingsOf(ClaimWish.Claim claim) {
    SequencedMap<List<DeviceHolding>, Integer> users = shared.get(claim.sharedAs());
    return users == null ? null : users.lastEntry().getKey();
  }

  private boolean isFirstOrLastUser(String key, List<DeviceHolding> holdings, int sign) {
    Map<List<DeviceHolding>, Integer> users =
        shared.computeIfAbsent(key, _ -> new LinkedHashMap<>());
    int count = users.merge(holdings, sign, Integer::sum);
    users.remove(holdings, 0);
    shared.remove(key, Map.of());
    return count == Math.max(0, sign);
  }

  private void relist(String id, @Nullable Listing old, @Nullable Listing next) {
    if (old != null) {
      old.pinned.forEach(holding -> count(holding, -1));
    }
    countCounters(id, -1);
    listings.compute(id, (_, _) -> next);
    countCounters(id, 1);
    if (next != null) {
      next.pinned.forEach(holding -> count(holding, 1));
    }
  }

  /** A device that is in use takes its counters once, however many share it. */
  private void countCounters(String id, int sign) {
    Listing listing = listings.get(id);
    if (listing != null && uses.containsKey(id)) {
      listing
          .device
          .counters()
          .forEach((name, amount) -> {
            counters.merge(name, sign * amount, Long::sum);
            counters.remove(name, 0L);
          });
    }
  }
}
