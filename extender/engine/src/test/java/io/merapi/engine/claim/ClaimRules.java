package io.merapi.engine.claim;

import io.merapi.engine.spec.ClaimWish;
import io.merapi.engine.spec.DeviceHolding;
import io.merapi.engine.spec.DeviceSpec;
import io.merapi.engine.spec.NodeDevices;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A second, plain statement of how devices are allocated, for pods with one claim. */
final class ClaimRules {
  private record Choice(String ask, DeviceSpec device, DeviceHolding holding) {}

  private ClaimRules() {}

  /** The first way to serve the claim beside what is held, or null. */
  static @Nullable List<DeviceHolding> allocate(
      ClaimWish.Claim claim, NodeDevices node, List<DeviceHolding> held) {
    List<List<Choice>> ways = List.of(List.of());
    for (ClaimWish.Request request : claim.requests()) {
      List<List<Choice>> options =
          request.alternatives().stream().flatMap(ask -> options(ask, node).stream()).toList();
      ways =
          ways.stream().flatMap(way -> options.stream().map(option -> join(way, option))).toList();
    }
    return ways.stream()
        .filter(way -> claim.constraints().stream().allMatch(constraint -> meets(way, constraint)))
        .map(way -> way.stream().map(Choice::holding).toList())
        .filter(holdings -> areWithinLimits(join(held, holdings), node))
        .findFirst()
        .orElse(null);
  }

  static boolean areWithinLimits(List<DeviceHolding> holdings, NodeDevices node) {
    Map<String, Long> spent = new HashMap<>();
    for (DeviceSpec device : node.devices()) {
      List<DeviceHolding> own =
          holdings.stream().filter(holding -> holding.device().equals(device.id())).toList();
      if (device.shareable()
          ? own.stream().mapToLong(holding -> holding.portions().get("memory")).sum()
              > device.capacity().get("memory").total()
          : own.size() > 1) {
        return false;
      }
      if (!own.isEmpty()) {
        device.counters().forEach((name, amount) -> spent.merge(name, amount, Long::sum));
      }
    }
    return spent.keySet().stream().allMatch(name -> spent.get(name) <= node.counters().get(name));
  }

  static <T> List<T> join(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static List<List<Choice>> options(ClaimWish.Ask ask, NodeDevices node) {
    List<Choice> suited =
        node.devices().stream()
            .filter(ask.rule()::allows)
            .filter(device -> device.shareable() || ask.capacity().isEmpty())
            .map(device -> new Choice(ask.name(), device, holdingOf(device, ask)))
            .toList();
    return subsets(
        suited, ask.count() == ClaimWish.Ask.ALL ? Math.max(1, suited.size()) : ask.count());
  }

  private static DeviceHolding holdingOf(DeviceSpec device, ClaimWish.Ask ask) {
    return new DeviceHolding(
        device.id(),
        device.shareable()
            ? Map.of(
                "memory",
                ask.capacity().getOrDefault("memory", device.capacity().get("memory").total()))
            : null);
  }

  private static List<List<Choice>> subsets(List<Choice> all, int size) {
    if (size == 0) {
      return List.of(List.of());
    }
    return IntStream.range(0, all.size())
        .boxed()
        .flatMap(first ->
            subsets(all.subList(first + 1, all.size()), size - 1).stream()
                .map(rest -> join(List.of(all.get(first)), rest)))
        .toList();
  }

  private static boolean meets(List<Choice> way, ClaimWish.Constraint constraint) {
    List<Object> values =
        way.stream()
            .filter(choice -> constraint.asks().contains(choice.ask))
            .map(choice -> choice.device.attributes().get(constraint.attribute()))
            .toList();
    long different = values.stream().distinct().count();
    return values.stream().allMatch(Objects::nonNull)
        && (constraint.distinct() ? different == values.size() : different <= 1);
  }
}
