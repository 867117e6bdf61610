package io.merapi.translate.configuration;

import io.merapi.engine.spec.EvictionPolicy;
import io.merapi.engine.spec.Policy;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Maps Volcano's actions, plugins and switches to the engine's policy, and lists all that it
 * cannot.
 */
final class ConfigurationReader {
  private static final Set<String> UNSUPPORTED_ACTIONS =
      Set.of("preempt", "reclaim", "gangpreempt", "gangreclaim", "shuffle");

  /** Plugins whose work is always done, as leaving it out would break a promise. */
  private static final Set<String> BUILT_IN_PLUGINS =
      Set.of("gang", "conformance", "network-topology-aware");

  private static final String RESOURCE_WEIGHT_PREFIX = "binpack.resources.";

  private final Set<Policy.Feature> features = EnumSet.noneOf(Policy.Feature.class);
  private final Map<String, Integer> packingWeights = new HashMap<>();
  private final Set<String> plugins = new HashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  SchedulerConfiguration read(Field document) {
    if (!document.get("kind").isAbsent()) {
      throw new InvalidConfigurationException(
          "it is a Kubernetes manifest; give the text of its volcano-scheduler.conf alone");
    }
    List<String> actions = document.get("actions").names();
    if (actions.isEmpty()) {
      throw new InvalidConfigurationException("actions is empty");
    }
    actions.forEach(this::readAction);
    for (Field tier : document.get("tiers").items()) {
      tier.get("plugins").items().forEach(this::readPlugin);
      warnOfKeysBeyond(tier, Set.of("plugins"));
    }
    document.get("configurations").items().forEach(this::readActionArguments);
    warnOfKeysBeyond(document, Set.of("actions", "tiers", "configurations"));
    if (!features.contains(Policy.Feature.ALLOCATION)) {
      warnings.add("there is no allocate action, so no pod is placed");
    }
    if (!plugins.contains("gang")) {
      warnings.add("plugin gang is left out, but gangs always start whole");
    }
    return new SchedulerConfiguration(
        new Policy(
            Set.copyOf(features),
            Policy.Sharing.PROPORTION,
            EvictionPolicy.DEFAULT,
            1,
            null,
            null,
            null,
            Map.copyOf(packingWeights)),
        List.copyOf(warnings));
  }

  private void readAction(String action) {
    switch (action) {
      case "enqueue" -> features.add(Policy.Feature.ADMISSION);
      case "allocate" -> features.add(Policy.Feature.ALLOCATION);
      case "backfill" -> {
        // Pods without requests are placed like any other.
      }
      default -> {
        // A misspelt allocate would stop the cluster, so Volcano too refuses an unknown name.
        if (!UNSUPPORTED_ACTIONS.contains(action)) {
          throw new InvalidConfigurationException(
              "actions: there is no action named \"%s\"".formatted(action));
        }
        warnings.add("action %s is not supported".formatted(action));
      }
    }
  }

  private void readActionArguments(Field configuration) {
    String action = configuration.get("name").text();
    configuration
        .get("arguments")
        .entries()
        .keySet()
        .forEach(key ->
            warnings.add("argument %s of action %s is not supported".formatted(key, action)));
    warnOfKeysBeyond(configuration, Set.of("name", "arguments"));
  }

  private void readPlugin(Field plugin) {
    String name = plugin.get("name").text();
    Map<String, Field> settings = plugin.entries();
    Map<String, Field> arguments = plugin.get("arguments").entries();
    settings.keySet().removeAll(Set.of("name", "arguments"));
    plugins.add(name);
    switch (name) {
      case "priority" ->
          enableUnlessOff(Policy.Feature.PRIORITY, settings.remove("enableJobOrder"));
      case "proportion" ->
          enableUnlessOff(Policy.Feature.QUEUE_ORDER, settings.remove("enableQueueOrder"));
      case "binpack" -> takePackingWeights(arguments);
      case "predicates" ->
          arguments
              .entrySet()
              .removeIf(each -> Switches.turnsOnPredicate(each.getKey(), each.getValue()));
      default -> {
        if (!BUILT_IN_PLUGINS.contains(name)) {
          warnings.add("plugin %s is not supported".formatted(name));
          return;
        }
      }
    }
    settings.forEach((key, setting) -> {
      if (!Switches.holdsAnyway(key, setting)) {
        warnings.add("%s of plugin %s is not supported".formatted(key, name));
      }
    });
    arguments
        .keySet()
        .forEach(
            key -> warnings.add("argument %s of plugin %s is not supported".formatted(key, name)));
  }

  private void enableUnlessOff(Policy.Feature feature, @Nullable Field setting) {
    if (setting == null || setting.flag()) {
      features.add(feature);
    }
  }

  private void takePackingWeights(Map<String, Field> arguments) {
    for (String resource : List.of("cpu", "memory")) {
      Field weight = arguments.remove("binpack." + resource);
      if (weight != null) {
        packingWeights.put(resource, weight.weight());
      }
    }
    Field listed = arguments.remove("binpack.resources");
    for (String resource : listed == null ? List.<String>of() : listed.names()) {
      Field weight = arguments.remove(RESOURCE_WEIGHT_PREFIX + resource);
      packingWeights.put(resource, weight == null ? 1 : weight.weight());
    }
    for (String key : List.copyOf(arguments.keySet())) {
      if (key.startsWith(RESOURCE_WEIGHT_PREFIX)) {
        arguments.remove(key);
        warnings.add("%s is ignored, as binpack.resources does not list it".formatted(key));
      }
    }
    // It weighs packing against other scores. There are none, so any weight above zero is alike.
    Field overall = arguments.get("binpack.weight");
    if (overall != null && overall.weight() > 0) {
      arguments.remove("binpack.weight");
    }
  }

  private void warnOfKeysBeyond(Field field, Set<String> known) {
    field
        .entries()
        .forEach((key, entry) -> {
          if (!known.contains(key)) {
            warnings.add("%s is not supported".formatted(entry.path()));
          }
        });
  }
}
