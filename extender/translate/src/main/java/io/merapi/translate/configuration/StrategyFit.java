package io.merapi.translate.configuration;

import io.merapi.engine.spec.ResourceStrategy;
import io.merapi.engine.spec.ResourceStrategy.Aim;
import io.merapi.engine.spec.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The nested arguments of {@code resource-strategy-fit}. */
final class StrategyFit {
  private static final Aim SPREAD = new Aim(false, 1);
  private static final double MILLICORES_PER_CORE = 1e3;

  /** Volcano's proportions of memory are in powers of ten. */
  private static final double BYTES_PER_GIGABYTE = 1e9;

  private final Reading reading;
  private final Map<String, Aim> aims = new HashMap<>();
  private final Map<String, Integer> scarceResources = new HashMap<>();
  private final Map<String, Resources> proportions = new HashMap<>();
  private int scarcityWeight;

  StrategyFit(Plugin plugin, Reading reading) {
    this.reading = reading;
    Settings arguments = plugin.arguments();
    Map<String, Field> listed = arguments.take("resources").map(Field::entries).orElse(Map.of());
    listed.forEach(this::readAim);
    if (listed.isEmpty()) {
      aims.putAll(Map.of(Resources.CPU, SPREAD, "memory", SPREAD));
    }
    takeIfEnabled(arguments, "sra", Set.of("enable", "resources", "weight", "resourceWeight"))
        .ifPresent(this::readScarcity);
    takeIfEnabled(arguments, "proportional", Set.of("enable", "resources", "resourceProportion"))
        .ifPresent(this::readProportions);
    if (!plugin.switches().takeIsOn("enablePredicate")) {
      proportions.clear();
    }
  }

  ResourceStrategy strategy() {
    return new ResourceStrategy(Map.copyOf(aims));
  }

  Map<String, Integer> scarceResources() {
    return Map.copyOf(scarceResources);
  }

  int scarcityWeight() {
    return scarcityWeight;
  }

  Map<String, Resources> proportions() {
    return Map.copyOf(proportions);
  }

  private void readAim(String pattern, Field entry) {
    if (!pattern.matches("[^*]+\\*?")) {
      reading.warn("%s is ignored, as * may only end a prefix".formatted(entry.path()));
      return;
    }
    reading.warnOfKeysBeyond(entry, Set.of("type", "weight"));
    Field type = entry.get("type");
    boolean packs = !type.isAbsent() && type.text().equals("MostAllocated");
    if (!packs && !type.isAbsent() && !type.text().equals("LeastAllocated")) {
      throw type.mustBe("MostAllocated or LeastAllocated");
    }
    // Volcano cannot tell a weight of 0 from none, and makes both 1.
    Field weight = entry.get("weight");
    aims.put(pattern, new Aim(packs, weight.isAbsent() ? 1 : Math.max(1, weight.weight())));
  }

  private Optional<Field> takeIfEnabled(Settings arguments, String key, Set<String> known) {
    Optional<Field> section = arguments.take(key);
    section.ifPresent(it -> reading.warnOfKeysBeyond(it, known));
    if (section.isPresent() && section.get().get("enable").isAbsent()) {
      reading.warn("%s has no effect without enable: true".formatted(section.get().path()));
      return Optional.empty();
    }
    return section.filter(it -> it.get("enable").flag());
  }

  private void readScarcity(Field sra) {
    Field weight = sra.get("weight");
    if (weight.isAbsent()) {
      reading.warn("%s has no effect without a weight".formatted(sra.path()));
    } else {
      scarcityWeight = weight.weight();
    }
    Settings weights = new Settings(sra.get("resourceWeight"));
    for (String resource : sra.get("resources").names()) {
      scarceResources.put(resource, weights.take(resource).map(Field::weight).orElse(1));
    }
    warnOfUnlisted(weights.left(), sra);
  }

  private void readProportions(Field proportional) {
    Settings ratios = new Settings(proportional.get("resourceProportion"));
    for (String device : proportional.get("resources").names()) {
      proportions.put(
          device,
          new Resources(
              Map.of(
                  Resources.CPU,
                  takeAmount(ratios, device + ".cpu", MILLICORES_PER_CORE),
                  "memory",
                  takeAmount(ratios, device + ".memory", BYTES_PER_GIGABYTE))));
    }
    warnOfUnlisted(ratios.left(), proportional);
  }

  private static long takeAmount(Settings ratios, String key, double unit) {
    Optional<Field> ratio = ratios.take(key);
    if (ratio.isPresent() && ratio.get().number() < 0) {
      throw ratio.get().mustBe("0 or more");
    }
    return Math.round(ratio.map(Field::number).orElse(1.0) * unit);
  }

  private void warnOfUnlisted(List<String> keys, Field section) {
    for (String key : keys) {
      reading.warn(
          "%s is ignored, as it matches nothing in %s.resources".formatted(key, section.path()));
    }
  }
}
