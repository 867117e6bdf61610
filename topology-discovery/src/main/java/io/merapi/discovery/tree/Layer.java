package io.merapi.discovery.tree;

import io.merapi.discovery.graph.Fabric;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** One tier as one kind of source has it: the area of each host that it knows. */
record Layer(Map<String, Area> areas) {
  /** The layers of declared places, the lowest first. */
  static List<Layer> of(Fabric fabric, UnaryOperator<String> rename) {
    List<Layer> layers = new ArrayList<>();
    fabric
        .places()
        .forEach((host, places) -> {
          for (int index = 0; index < places.size(); index++) {
            if (index == layers.size()) {
              layers.add(new Layer(new HashMap<>()));
            }
            Fabric.Place place = places.get(index);
            layers
                .get(index)
                .areas()
                .put(
                    rename.apply(host),
                    new Area(place.name(), place.name(), place.tierName(), fabric.source()));
          }
        });
    return layers;
  }

  /** Makes one stack of two that have the same tiers. A host in both is where the first has it. */
  static List<Layer> overlay(List<Layer> first, List<Layer> second) {
    Set<String> placed = first.isEmpty() ? Set.of() : first.getFirst().areas.keySet();
    List<Layer> stack = new ArrayList<>();
    for (int index = 0; index < Math.max(first.size(), second.size()); index++) {
      Map<String, Area> areas =
          new HashMap<>(index < second.size() ? second.get(index).areas : Map.of());
      areas.keySet().removeAll(placed);
      areas.putAll(index < first.size() ? first.get(index).areas : Map.of());
      stack.add(new Layer(areas));
    }
    return stack;
  }

  /**
   * Makes one stack of two, each of which keeps its order. The finer layer goes below, or if they
   * are as fine, the one that was below in the previous tree, or else that of the first stack.
   * Layers that have no host in common share a tier.
   */
  static List<Layer> interleave(List<Layer> first, List<Layer> second, Tree previous) {
    Deque<Layer> ones = new ArrayDeque<>(first);
    Deque<Layer> others = new ArrayDeque<>(second);
    List<Layer> stack = new ArrayList<>();
    while (!ones.isEmpty() && !others.isEmpty()) {
      long oneAreas = ones.getFirst().areasAmongHostsOf(others.getFirst());
      long otherAreas = others.getFirst().areasAmongHostsOf(ones.getFirst());
      if (oneAreas == 0) {
        Map<String, Area> both = new HashMap<>(ones.pop().areas());
        both.putAll(others.pop().areas());
        stack.add(new Layer(both));
      } else {
        boolean otherIsLower =
            oneAreas == otherAreas
                ? others.getFirst().wasBelow(ones.getFirst(), previous)
                : otherAreas > oneAreas;
        stack.add(otherIsLower ? others.pop() : ones.pop());
      }
    }
    stack.addAll(ones);
    stack.addAll(others);
    return stack;
  }

  private boolean wasBelow(Layer other, Tree previous) {
    return tierIn(previous).orElse(Integer.MAX_VALUE) < other.tierIn(previous).orElse(0);
  }

  private OptionalInt tierIn(Tree tree) {
    Set<String> tierNames = areas.values().stream().map(Area::tierName).collect(Collectors.toSet());
    return tree.domains().stream()
        .filter(domain -> tierNames.contains(domain.tierName()))
        .mapToInt(Domain::tier)
        .min();
  }

  private long areasAmongHostsOf(Layer other) {
    return other.areas.keySet().stream()
        .map(areas::get)
        .filter(Objects::nonNull)
        .distinct()
        .count();
  }
}
