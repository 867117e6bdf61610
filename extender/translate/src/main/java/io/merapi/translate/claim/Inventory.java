package io.merapi.translate.claim;

import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeDevices;
import io.merapi.engine.spec.NodeSpec;
import io.merapi.engine.spec.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which devices each node reaches, and which nodes the engine has yet to hear about again. */
final class Inventory {
  private final DeviceClasses classes;
  private final Map<String, NodeSpec> nodes = new HashMap<>();
  private final Map<String, List<Slice>> slicesByPool = new HashMap<>();
  private final Map<String, Set<Offer>> local = new HashMap<>();
  private final Set<Offer> remote = new HashSet<>();
  private final Map<Offer, Resources> supplies = new HashMap<>();
  private final Map<String, Long> counters = new HashMap<>();
  private final Map<String, List<DeviceHolding>> pinned = new HashMap<>();
  private final Set<String> staleNodes = new TreeSet<>();

  Inventory(DeviceClasses classes) {
    this.classes = classes;
  }

  /** Notes a node, and returns it with its devices. */
  NodeSpec equip(NodeSpec node) {
    nodes.put(node.name(), node);
    staleNodes.remove(node.name());
    List<Offer> offers =
        Stream.concat(local.getOrDefault(node.name(), Set.of()).stream(), remote.stream())
            .filter(offer -> offer.reaches(node))
            .sorted(Offer.ORDER)
            .toList();
    if (offers.isEmpty()) {
      return node;
    }
    return node.with(
        devicesOf(offers),
        offers.stream()
            .map(offer -> supplies.computeIfAbsent(offer, _ -> classes.supplyOf(offer.devices())))
            .reduce(Resources.NONE, Resources::plus));
  }

  void forget(String node) {
    nodes.remove(node);
  }

  List<NodeSpec> takeStaleNodes() {
    List<NodeSpec> stale = staleNodes.stream().map(nodes::get).filter(Objects::nonNull).toList();
    staleNodes.clear();
    return stale.stream().map(this::equip).toList();
  }

  void replacePool(String pool, List<Slice> slices) {
    List<Slice> before = slicesByPool.getOrDefault(pool, List.of());
    slicesByPool.compute(pool, (_, _) -> slices.isEmpty() ? null : slices);
    Set<Offer> oldOffers = offersOf(before);
    Set<Offer> newOffers = offersOf(slices);
    oldOffers.stream().filter(offer -> !newOffers.contains(offer)).forEach(this::withdraw);
    newOffers.stream().filter(offer -> !oldOffers.contains(offer)).forEach(this::add);
    Map<String, Long> oldCounters = countersOf(before);
    Map<String, Long> newCounters = countersOf(slices);
    if (!oldCounters.equals(newCounters)) {
      oldCounters.keySet().forEach(counters::remove);
      counters.putAll(newCounters);
      newOffers.forEach(this::markStale);
    }
  }

  /** Says what one claim keeps from everybody, and what it kept before. */
  void repin(List<DeviceHolding> before, List<DeviceHolding> after) {
    for (DeviceHolding holding : before) {
      pinned.computeIfPresent(
          holding.device(), (_, all) -> all.remove(holding) && all.isEmpty() ? null : all);
      markStale(holding.device());
    }
    for (DeviceHolding holding : after) {
      pinned.computeIfAbsent(holding.device(), _ -> new ArrayList<>()).add(holding);
      markStale(holding.device());
    }
  }

  void classesChanged() {
    supplies.keySet().forEach(this::markStale);
    supplies.clear();
  }

  private NodeDevices devicesOf(List<Offer> offers) {
    List<DeviceSpec> devices = new ArrayList<>();
    Map<String, Long> used = new HashMap<>();
    Set<String> remoteIds = new HashSet<>();
    List<DeviceHolding> held = new ArrayList<>();
    for (Offer offer : offers) {
      for (DeviceSpec device : offer.devices()) {
        devices.add(device);
        device.counters().keySet().forEach(name -> used.put(name, counters.getOrDefault(name, 0L)));
        held.addAll(pinned.getOrDefault(device.id(), List.of()));
        if (offer.node() == null) {
          remoteIds.add(device.id());
        }
      }
    }
    return new NodeDevices(
        List.copyOf(devices), Map.copyOf(used), Set.copyOf(remoteIds), List.copyOf(held));
  }

  private void add(Offer offer) {
    String node = offer.node();
    (node == null ? remote : local.computeIfAbsent(node, _ -> new HashSet<>())).add(offer);
    markStale(offer);
  }

  private void withdraw(Offer offer) {
    String node = offer.node();
    if (node == null) {
      remote.remove(offer);
    } else {
      local.computeIfPresent(node, (_, all) -> all.remove(offer) && all.isEmpty() ? null : all);
    }
    supplies.remove(offer);
    markStale(offer);
  }

  private void markStale(String device) {
    offersOf(slicesByPool.getOrDefault(Slice.poolOf(device), List.of())).stream()
        .filter(offer -> offer.devices().stream().anyMatch(each -> each.id().equals(device)))
        .forEach(this::markStale);
  }

  private void markStale(Offer offer) {
    String node = offer.node();
    if (node != null) {
      staleNodes.add(node);
    } else {
      nodes.values().stream().filter(offer::reaches).map(NodeSpec::name).forEach(staleNodes::add);
    }
  }

  private static Set<Offer> offersOf(List<Slice> slices) {
    return slices.stream().flatMap(slice -> slice.offers().stream()).collect(Collectors.toSet());
  }

  private static Map<String, Long> countersOf(List<Slice> slices) {
    Map<String, Long> all = new HashMap<>();
    slices.forEach(slice -> all.putAll(slice.counters()));
    return all;
  }
}
