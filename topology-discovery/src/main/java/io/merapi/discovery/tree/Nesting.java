package io.merapi.discovery.tree;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Fits layers into one tree. An area that lies across two of a higher layer is split, so that no
 * domain claims hosts to be closer than a source says they are.
 */
final class Nesting {
  private record Position(int tier, Area area, @Nullable Draft parent) {}

  private Nesting() {}

  /** Only domains with nodes under them are made. Parents come before their children. */
  static List<Draft> of(List<Layer> given) {
    List<Layer> layers = completed(given);
    Set<String> nodes = new TreeSet<>();
    layers.forEach(
        layer -> layer.areas().keySet().stream().filter(HostMatcher::isNode).forEach(nodes::add));
    Map<Position, Draft> drafts = new LinkedHashMap<>();
    for (String node : nodes) {
      Draft lowest = null;
      for (int tier = layers.size(); tier > 0; tier--) {
        Area area = layers.get(tier - 1).areas().get(node);
        if (area != null) {
          lowest = drafts.computeIfAbsent(new Position(tier, area, lowest), Nesting::draft);
          lowest.allNodes.add(node);
        }
      }
      Objects.requireNonNull(lowest).ownNodes.add(node);
    }
    return List.copyOf(drafts.values());
  }

  /** The areas that became more than one domain. */
  static List<String> splitAreas(List<Draft> drafts) {
    Set<Area> seen = new HashSet<>();
    return drafts.stream()
        .map(draft -> draft.area)
        .filter(area -> !seen.add(area))
        .map(Area::wishedName)
        .toList();
  }

  private static Draft draft(Position position) {
    Draft draft = new Draft(position.tier(), position.area(), position.parent());
    if (position.parent() != null) {
      position.parent().children.add(draft);
    }
    return draft;
  }

  /** A host that a layer does not know goes where most of those in its area below go. */
  private static List<Layer> completed(List<Layer> layers) {
    List<Layer> completed = new ArrayList<>();
    Map<String, Area> below = new HashMap<>();
    for (Layer layer : layers) {
      Map<Area, Map<Area, Integer>> votes = new HashMap<>();
      layer
          .areas()
          .forEach((host, area) -> {
            Area lower = below.get(host);
            if (lower != null) {
              votes.computeIfAbsent(lower, _ -> new HashMap<>()).merge(area, 1, Integer::sum);
            }
          });
      Map<String, Area> areas = new HashMap<>(layer.areas());
      below.forEach((host, lower) -> {
        Map<Area, Integer> choices = votes.get(lower);
        if (choices != null) {
          areas.computeIfAbsent(
              host,
              _ ->
                  Collections.min(
                      choices.keySet(),
                      Comparator.<Area>comparingInt(area -> -choices.getOrDefault(area, 0))
                          .thenComparing(Area::key)));
        }
      });
      below.putAll(areas);
      completed.add(new Layer(areas));
    }
    return completed;
  }
}
