package io.merapi.translate.configuration;

import io.merapi.engine.spec.DomainPacking;
import io.merapi.engine.spec.NodeChoice;
import io.merapi.engine.spec.NodeChoice.Score;
import io.merapi.engine.spec.Policy;
import io.merapi.engine.spec.ResourceStrategy;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads {@code binpack}, {@code nodeorder}, {@code resource-strategy-fit}, {@code task-topology} ,
 * {@code numa-aware} and {@code network-topology-aware}.
 */
final class NodeChoicePlugins {

  /** An argument that weighs a score, and Volcano's default for it. */
  private record Knob(String argument, Score score, int standard) {}

  private static final List<Knob> NODE_ORDER =
      List.of(
          new Knob("leastrequested.weight", Score.LEAST_REQUESTED, 1),
          new Knob("mostrequested.weight", Score.MOST_REQUESTED, 0),
          new Knob("balancedresource.weight", Score.BALANCED_RESOURCES, 1),
          new Knob("nodeaffinity.weight", Score.NODE_AFFINITY, 2),
          new Knob("podaffinity.weight", Score.POD_AFFINITY, 2),
          new Knob("tainttoleration.weight", Score.SOFT_TAINTS, 3),
          new Knob("podtopologyspread.weight", Score.TOPOLOGY_SPREAD, 2),
          new Knob("imagelocality.weight", Score.IMAGE_LOCALITY, 1));

  private final Reading reading;
  private final Map<Score, Integer> weights = new EnumMap<>(Score.class);

  private NodeChoicePlugins(Reading reading) {
    this.reading = reading;
  }

  static NodeChoice read(Reading reading) {
    return new NodeChoicePlugins(reading).read();
  }

  private NodeChoice read() {
    Optional<Plugin> binpack = reading.takePlugin("binpack");
    boolean avoidsStranding =
        binpack
            .flatMap(it -> it.arguments().take("binpack.stranding"))
            .map(Field::flag)
            .orElse(false);
    Map<String, Integer> packingWeights = binpack.map(this::readBinpack).orElse(Map.of());
    reading.takePlugin("nodeorder").ifPresent(it -> weigh(it, takeWeights(it, NODE_ORDER)));
    Optional<StrategyFit> fit = reading.takePlugin("resource-strategy-fit").map(this::readFit);
    boolean ordersTasks = reading.takePlugin("task-topology").map(this::readTasks).orElse(false);
    reading
        .takePlugin("deviceshare")
        .ifPresent(it -> weigh(it, Map.of(Score.CARDS, DeviceSharePlugin.read(reading, it))));
    reading.takePlugin("numa-aware").ifPresent(this::readNuma);
    DomainPacking domains =
        reading
            .takePlugin("network-topology-aware")
            .map(this::readDomains)
            .orElse(DomainPacking.DEFAULT);
    weights.values().removeIf(weight -> weight == 0);
    return new NodeChoice(
        Map.copyOf(weights),
        packingWeights,
        avoidsStranding,
        fit.map(StrategyFit::strategy).orElse(ResourceStrategy.NONE),
        fit.map(StrategyFit::scarceResources).orElse(Map.of()),
        fit.map(StrategyFit::proportions).orElse(Map.of()),
        domains,
        ordersTasks);
  }

  private Map<String, Integer> readBinpack(Plugin plugin) {
    weigh(plugin, takeWeights(plugin, List.of(new Knob("binpack.weight", Score.BINPACK, 1))));
    return takeResourceWeights(plugin.arguments(), "binpack.");
  }

  private DomainPacking readDomains(Plugin plugin) {
    Settings arguments = plugin.arguments();
    Map<Score, Integer> taken = takeWeights(plugin, List.of(new Knob("weight", Score.DOMAINS, 1)));
    weigh(plugin, arguments.takeIsOn("hypernode.binpack.normal-pod.enable") ? taken : Map.of());
    return new DomainPacking(
        takeResourceWeights(arguments, "hypernode.binpack."),
        arguments
            .take("hypernode.binpack.normal-pod.fading")
            .map(this::readFading)
            .orElse(DomainPacking.DEFAULT.fading()));
  }

  /** Volcano takes a negative one for the default. */
  private double readFading(Field field) {
    if (field.number() >= 0) {
      return field.number();
    }
    reading.warn("%s is ignored, as it is negative".formatted(field.path()));
    return DomainPacking.DEFAULT.fading();
  }

  private Map<String, Integer> takeResourceWeights(Settings arguments, String prefix) {
    String list = prefix + "resources";
    Map<String, Integer> byResource = new HashMap<>();
    for (String resource : arguments.take(list).map(Field::names).orElse(List.of())) {
      byResource.put(resource, arguments.take(list + "." + resource).map(Field::weight).orElse(1));
    }
    for (String resource : List.of("cpu", "memory")) {
      arguments.take(prefix + resource).ifPresent(it -> byResource.put(resource, it.weight()));
    }
    for (String key : arguments.left()) {
      if (key.startsWith(list + ".")) {
        var _ = arguments.take(key);
        reading.warn("%s is ignored, as %s does not list it".formatted(key, list));
      }
    }
    return Map.copyOf(byResource);
  }

  private StrategyFit readFit(Plugin plugin) {
    StrategyFit fit = new StrategyFit(plugin, reading);
    Map<Score, Integer> taken =
        takeWeights(
            plugin, List.of(new Knob("resourceStrategyFitWeight", Score.RESOURCE_STRATEGY, 10)));
    taken.put(Score.SCARCE_RESOURCES, fit.scarcityWeight());
    weigh(plugin, taken);
    return fit;
  }

  /** Returns whether tasks are ordered. */
  private boolean readTasks(Plugin plugin) {
    weigh(
        plugin,
        takeWeights(plugin, List.of(new Knob("task-topology.weight", Score.TASK_TOPOLOGY, 1))));
    return plugin.switches().takeIsOn("enableTaskOrder");
  }

  private void readNuma(Plugin plugin) {
    weigh(plugin, takeWeights(plugin, List.of(new Knob("weight", Score.NUMA, 1))));
    reading.set(Policy.Feature.NUMA, plugin.switches().takeIsOn("enablePredicate"));
  }

  private void weigh(Plugin plugin, Map<Score, Integer> pluginsWeights) {
    if (plugin.switches().takeIsOn("enableNodeOrder")) {
      weights.putAll(pluginsWeights);
    }
  }

  private static Map<Score, Integer> takeWeights(Plugin plugin, List<Knob> knobs) {
    Map<Score, Integer> taken = new EnumMap<>(Score.class);
    for (Knob knob : knobs) {
      taken.put(
          knob.score(),
          plugin.arguments().take(knob.argument()).map(Field::weight).orElse(knob.standard()));
    }
    return taken;
  }
}
