package io.merapi.mig;

import io.merapi.api.vgpu.MigLayout;
import io.merapi.api.vgpu.MigLayouts;
import io.merapi.api.vgpu.MigProfile;
import io.merapi.gpu.inventory.Gpu;
import io.merapi.gpu.mig.Layout;
import io.merapi.gpu.plugin.settings.Settings;
import io.merapi.gpu.plugin.settings.Units;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts what NVML says of cards into the scheduler's terms. */
final class Layouts {
  private Layouts() {}

  /** Every profile of one card, to check grants by, whatever the geometries have become since. */
  static MigLayout whole(Layout layout, Units units) {
    return new MigLayout(List.of(), units.memoryFactor(), profiles(layout, _ -> true), List.of());
  }

  /** For the Node. */
  static MigLayouts offered(Collection<Finding> findings, Settings settings) {
    Map<MigLayout, List<String>> cardsByKind = new LinkedHashMap<>();
    Map<String, List<Integer>> blocked = new TreeMap<>();
    for (Finding finding : findings) {
      String uuid = finding.card().uuid();
      finding
          .layout()
          .ifPresent(layout ->
              cardsByKind
                  .computeIfAbsent(
                      offered(finding.card(), layout, settings), _ -> new ArrayList<>())
                  .add(uuid));
      if (!finding.blocked().isEmpty()) {
        blocked.put(uuid, finding.blocked());
      }
    }
    List<MigLayout> groups = new ArrayList<>();
    cardsByKind.forEach((kind, cards) ->
        groups.add(new MigLayout(cards, kind.memoryFactor(), kind.profiles(), kind.geometries())));
    return new MigLayouts(groups, blocked);
  }

  /** A sentence for each profile that the geometries name and the card lacks. */
  static Stream<String> strangers(Gpu card, Layout layout, Settings settings) {
    return named(Geometries.of(card, layout, settings)).stream()
        .filter(name -> layout.profile(name).isEmpty())
        .map(name ->
            "knownMigGeometries names %s, which is no profile of the %s"
                .formatted(name, card.model()));
  }

  /** Profiles such as {@code +me} take engines that the others lack, so they must be asked for. */
  private static MigLayout offered(Gpu card, Layout layout, Settings settings) {
    List<Map<String, Integer>> geometries = Geometries.of(card, layout, settings);
    Set<String> named = named(geometries);
    return new MigLayout(
        List.of(), settings.units().memoryFactor(), profiles(layout, named::contains), geometries);
  }

  private static Set<String> named(List<Map<String, Integer>> geometries) {
    return geometries.stream()
        .flatMap(counts -> counts.keySet().stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The plain profiles, and those others whose names are wanted. */
  private static List<MigProfile> profiles(Layout layout, Predicate<String> wanted) {
    return layout.profiles().stream()
        .filter(profile -> profile.isPlain() || wanted.test(profile.name()))
        .map(profile ->
            new MigProfile(
                profile.name(),
                profile.memoryMib(),
                profile.computeSlices(),
                profile.memorySlices(),
                profile.mostInstances(),
                profile.starts()))
        .toList();
  }
}
